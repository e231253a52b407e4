import { useLayoutEffect, useMemo } from 'preact/hooks';
import { useLeaveGuard, useWindowEvent } from '../leaving.js';
import { useRedraw } from '../parts.js';
import { RulingEditor, type RulingProps } from './ruling-editor.js';

/** An item's editor, which saves on every way out of the page, and on the way back in. */
export function useRuling(props: RulingProps): RulingEditor {
  const redraw = useRedraw();
  const editor = useMemo(() => new RulingEditor(props, redraw), []);
  editor.update(props);
  useLayoutEffect(() => {
    editor.saveDraft();
    return () => editor.close();
  }, []);
  useLeaveGuard((link) => editor.leave(link));
  useWindowEvent('beforeunload', () => editor.saveDraft());
  useWindowEvent('pagehide', () => editor.saveDraft());
  useWindowEvent('focus', () => editor.refresh());
  return editor;
}
