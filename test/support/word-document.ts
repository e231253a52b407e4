import { strToU8, zipSync } from 'fflate';

const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument';
const MAIN = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';

/** A run of text, with a line break for each line end. */
export const textRun = (text) =>
  `<w:r>${text
    .split('\n')
    .map((line) => `<w:t xml:space="preserve">${line.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</w:t>`)
    .join('<w:br/>')}</w:r>`;

/** A .docx file. A paragraph is text, or its own XML. Every part but the body holds `SECRET`. */
export function wordDocument(paragraphs) {
  const xmlOf = (content) =>
    content.startsWith('<w:tbl>') ? content : `<w:p>${content.startsWith('<w:') ? content : textRun(content)}</w:p>`;
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Override PartName="/word/document.xml" ContentType="${MAIN}"/></Types>`,
    '_rels/.rels': `<Relationships xmlns="${PACKAGE}/relationships"><Relationship Id="r1" Type="${OFFICE}" Target="word/document.xml"/></Relationships>`,
    'word/document.xml': `<?xml version="1.0" encoding="UTF-8"?>\n<w:document ${W}><w:body>${paragraphs.map(xmlOf).join('')}</w:body></w:document>`,
    'word/comments.xml': `<w:comments ${W}><w:comment w:id="1" w:author="SECRET">${xmlOf('SECRET')}</w:comment></w:comments>`,
    'word/header1.xml': `<w:hdr ${W}>${xmlOf('SECRET')}</w:hdr>`,
    'docProps/core.xml': '<coreProperties><creator>SECRET</creator></coreProperties>',
  };
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return Buffer.from(zipSync(Object.fromEntries(files), { mtime: '2025-01-02' }));
}

/** As Teams writes it, with a reviewer's comment and tracked changes. */
export const TEAMS_DOCUMENT = wordDocument([
  'Naming with Ann SECRET-20250102_100000-Meeting Recording',
  'January 2, 2025, 10:00AM',
  '3m 2s',
  'Bo SECRET started transcription',
  `<w:r><w:drawing><w:txbxContent><w:p>${textRun('SECRET')}</w:p></w:txbxContent></w:drawing></w:r>${textRun('\nDr SECRET   ')}${textRun('0:01\nThis?')}`,
  [
    textRun('\nAnn SECRET   0:02\nUm, '),
    '<w:del w:author="SECRET"><w:r><w:delText>SECRET</w:delText><w:br/></w:r></w:del>',
    `<w:moveFrom>${textRun('SECRET')}</w:moveFrom>`,
    '<w:r><w:rPr><w:vanish/></w:rPr><w:t>SECRET</w:t></w:r>',
    `<w:ins w:author="SECRET">${textRun('kettle.')}</w:ins><w:r><w:commentReference w:id="1"/></w:r>`,
  ].join(''),
  'Bo SECRET stopped transcription',
]);
