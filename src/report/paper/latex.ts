import { chunk } from 'es-toolkit/array/chunk';
import { FLOW_CAPTION, FLOW_TITLE, type FlowStep } from '../flow.js';
import type { PaperRow, PaperTable } from './main-table.js';
import type { Paper } from './paper.js';

const PREAMBLE = String.raw`% Compiles as it is. To use a part in a manuscript, copy it with the two lines that follow "Needed".
% Names in a script other than Latin need XeLaTeX or LuaLaTeX, and a font that has them.
\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\emergencystretch=3em
% Needed:
\usepackage{array,booktabs,graphicx,tikz}
\usetikzlibrary{positioning}`;

const ESCAPES: Partial<Record<string, string>> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '−': '$-$',
  '≤': '$\\le$',
  '≥': '$\\ge$',
  '/': '/\\allowbreak{}',
  _: '\\_\\allowbreak{}',
};

const ROWS_ON_A_PAGE = 46;
const LONGEST_UNWRAPPED = 40;
const WRAPPED_COLUMN = '>{\\raggedright\\arraybackslash}p{5.5cm}';

/** The methods, the flow diagram and the main tables, as one LaTeX document. */
export function latexOf({ notices, methods, flow, tables }: Paper): string {
  const parts = [
    PREAMBLE,
    '\\begin{document}',
    ...notices.map((notice) => `\\noindent\\textbf{${escape(notice)}}`),
    '\\section*{Methods}',
    ...methods.map(escape),
    flowFigure(flow),
    '\\clearpage',
    ...tables.flatMap(tableFloats),
    '\\end{document}',
  ];
  return `${parts.join('\n\n')}\n`;
}

function flowFigure(steps: readonly FlowStep[]): string {
  const box = ([heading = '', ...lines]: string[]): string =>
    `{${[`\\textbf{${escape(heading)}}`, ...lines.map(escape)].join('\\\\ ')}}`;
  const drawn = steps.flatMap(({ kept }, place) => {
    const [name, above, aside] = [`step${place}`, `step${place - 1}`, `left${place}`];
    const left = steps[place - 1]?.left;
    if (!left) return `\\node[box] (${name}) ${box(kept)};`;
    const arrow = `\\draw[-latex] (${above}) -- (${name});`;
    if (left.length === 0) return [`\\node[box, below=6mm of ${above}] (${name}) ${box(kept)};`, arrow];
    return [
      `\\node[box, text width=6cm, below right=3mm and 15mm of ${above}.south] (${aside}) ${box(left)};`,
      `\\node[box, below=3mm of ${above} |- ${aside}.south] (${name}) ${box(kept)};`,
      arrow,
      `\\draw[-latex] (${above} |- ${aside}) -- (${aside});`,
    ];
  });
  return [
    '\\begin{figure}[htbp]\n\\centering\\small',
    '\\begin{tikzpicture}[box/.style={draw, align=flush center, text width=7.5cm, inner sep=2mm}]',
    ...drawn,
    '\\end{tikzpicture}',
    `\\caption{${FLOW_TITLE}. ${FLOW_CAPTION}}`,
    '\\end{figure}',
  ].join('\n');
}

/** A float cannot break across pages, so a long table goes on in another. */
function tableFloats({ title, header, textColumns, groups, note }: PaperTable): string[] {
  const line = ({ values, isClosest }: PaperRow): string =>
    `${values.map((value) => (isClosest ? `{\\fontseries{b}\\selectfont ${escape(value)}}` : escape(value))).join(' & ')} \\\\`;
  const lines = groups.flatMap(({ heading, rows }) => rows.map((row) => ({ heading, row })));
  const isWrapped = lines.some(
    ({
      row: {
        values: [name = ''],
      },
    }) => name.length > LONGEST_UNWRAPPED,
  );
  const types = header.map((_, place) =>
    place >= textColumns ? 'r' : place === 0 && isWrapped ? WRAPPED_COLUMN : 'l',
  );
  const pages = chunk(lines, isWrapped ? ROWS_ON_A_PAGE / 2 : ROWS_ON_A_PAGE);
  return pages.map((page, number) => {
    const body = page.flatMap(({ heading, row }, place) => [
      ...(heading === page[place - 1]?.heading
        ? []
        : [`\\addlinespace\\multicolumn{${header.length}}{@{}l}{\\emph{${escape(heading)}}} \\\\`]),
      line(row),
    ]);
    return [
      '\\begin{table}[!htbp]\n\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}',
      number === 0 ? `\\caption{${escape(title)}}` : `\\addtocounter{table}{-1}\\caption{${escape(title)} (continued)}`,
      '\\smallskip\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
      `\\begin{tabular}{@{}${types.join('')}@{}}\n\\toprule`,
      `${line({ values: header, isClosest: false })}\n\\midrule`,
      ...body,
      '\\bottomrule\n\\end{tabular}}',
      `\\par\\smallskip\\parbox{\\linewidth}{${escape(note)}}`,
      '\\end{table}',
    ].join('\n');
  });
}

/** A study's own text stays text. */
function escape(text: string): string {
  return text
    .replace(/[\p{Cc}\s]+/gu, ' ')
    .replace(/[\\~^<>|[\]*−≤≥/_&%$#{}]/g, (character) => ESCAPES[character] ?? `\\${character}`);
}
