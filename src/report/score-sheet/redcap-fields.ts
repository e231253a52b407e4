import { resolve } from 'node:path';
import { InputError } from '../../errors.js';
import { readRows } from '../../formats/table.js';

/** One row of a REDCap data dictionary. */
export interface RedcapField {
  name: string;
  form: string;
  type: string;
  /** Such as `integer` or `number_1dp_comma_decimal`. */
  validation: string;
  choices: string;
}

/** Each header as the web page downloads it, and as the API gives it. */
const HEADERS: Record<keyof RedcapField, string[]> = {
  name: ['variable / field name', 'field_name'],
  form: ['form name', 'form_name'],
  type: ['field type', 'field_type'],
  validation: ['text validation type or show slider number', 'text_validation_type_or_show_slider_number'],
  choices: ['choices, calculations, or slider labels', 'select_choices_or_calculations'],
};

const NUMBER_VALIDATION = /^(?:integer|number(?:_(\d)dp)?(_comma_decimal)?)?$/;
const CODED_TYPES = ['radio', 'dropdown', 'yesno', 'truefalse'];

/** The project's fields in order, the record id first. */
export async function readDictionary(dir: string, file: string): Promise<RedcapField[]> {
  const { headers, rows } = await readRows(resolve(dir, file), file, HEADERS.name);
  const headerOf = (key: keyof RedcapField): string => {
    const header = headers.find((written) => HEADERS[key].includes(written.toLowerCase()));
    if (header !== undefined) return header;
    const message = `This is no REDCap data dictionary: it has no column "${HEADERS[key][0]}".`;
    const cure = 'Download it again from the Data Dictionary page of the project.';
    throw new InputError({ code: 'redcap-dictionary', file, message, cure });
  };
  const [name, form, type] = [headerOf('name'), headerOf('form'), headerOf('type')];
  const [validation, choices] = [headerOf('validation'), headerOf('choices')];
  return rows.map(({ values }) => ({
    name: values[name] ?? '',
    form: values[form] ?? '',
    type: values[type] ?? '',
    validation: values[validation] ?? '',
    choices: values[choices] ?? '',
  }));
}

/** A calculated field takes no import, and nor does a date or a checkbox take a score. */
export function takesNumbers({ type, validation }: RedcapField): boolean {
  return CODED_TYPES.includes(type) || (['text', 'notes'].includes(type) && NUMBER_VALIDATION.test(validation));
}

/** A score as its field's validation wants it. Undefined where the field would refuse it. */
export function writeNumber(value: number, field?: RedcapField): string | undefined {
  const plain = String(value);
  if (!field) return plain;
  if (CODED_TYPES.includes(field.type)) return codesOf(field).includes(plain) ? plain : undefined;
  if (field.validation === 'integer') return Number.isInteger(value) ? plain : undefined;
  const [, decimals, comma] = NUMBER_VALIDATION.exec(field.validation) ?? [];
  const rounded = decimals === undefined ? plain : value.toFixed(Number(decimals));
  return comma ? rounded.replace('.', ',') : rounded;
}

/** Choices are written `1, Label | 2, Label`. */
function codesOf({ type, choices }: RedcapField): string[] {
  if (type === 'yesno' || type === 'truefalse') return ['0', '1'];
  return choices.split('|').map((choice) => choice.replace(/,.*/s, '').trim());
}
