import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chatServer } from '../support/chat-server.js';
import { ROOT, studyAt, temporaryFolder } from '../support/study.js';
import { clinicFiles } from './files.js';
import { replyTo } from './model.js';

/** The clinic's folder before any command has run, and the server of its scoring model. */
export async function clinicStudy(dir = temporaryFolder()) {
  const server = await chatServer((request) => replyTo(request.json.messages[0].content));
  const study = studyAt(dir);
  study.write('prompts/default.md', readFileSync(join(ROOT, 'templates/prompts/default.md')));
  for (const [file, content] of Object.entries(await clinicFiles(server.url))) study.write(file, content);
  return { study, server };
}
