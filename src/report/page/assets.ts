/** Saves a plot as it stands in the page, which would double in size if it held a second copy. Unfolds a linked part, and short tables for print. */
export const SCRIPT = `
for (const link of document.querySelectorAll('a.download')) {
  link.addEventListener('click', () => {
    const svg = new XMLSerializer().serializeToString(link.parentElement.querySelector('svg'));
    link.href = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  });
}
document.querySelector('#supplement button').addEventListener('click', () => {
  for (const part of document.querySelectorAll('details.part')) part.open = true;
});
for (const link of document.querySelectorAll('a[href^="#"]:not(.download)')) {
  link.addEventListener('click', () => document.querySelector(link.hash).closest('details')?.setAttribute('open', ''));
}
let unfolded = [];
addEventListener('beforeprint', () => {
  unfolded = [...document.querySelectorAll('details.short:not([open])')];
  for (const details of unfolded) details.open = true;
});
addEventListener('afterprint', () => {
  for (const details of unfolded) details.open = false;
});
`;

export const STYLE = `
:root { --ink: #1d2733; --muted: #56616e; --line: #d8dde3; --wash: #f4f6f9; --accent: #0f4c81; }
* { box-sizing: border-box; }
html { color: var(--ink); background: #fff; font: 15px/1.5 -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif; }
body { max-width: 928px; margin: 0 auto; padding: 32px 24px 48px; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.9rem; line-height: 1.2; }
h2 { margin: 3.2rem 0 0.6rem; padding-top: 1rem; border-top: 2px solid var(--ink); font-size: 1.45rem; }
h3 { margin: 2rem 0 0.4rem; font-size: 1.07rem; }
p { margin: 0.6rem 0; }
a { color: var(--accent); }
code { font: 0.87em ui-monospace, Menlo, Consolas, monospace; overflow-wrap: anywhere; }
mark { padding: 0 0.3em; border-radius: 3px; color: inherit; background: #fde6c8; font-weight: 600; white-space: nowrap; }
small { display: block; color: var(--muted); font-size: 0.86em; font-weight: 400; }
ul { margin: 0.4rem 0; padding-left: 1.4rem; }
.kicker { margin: 0; color: var(--muted); font-size: 0.8rem; letter-spacing: 0.08em; text-transform: uppercase; }
.extent { margin: 0.2rem 0 0.9rem; color: var(--muted); }
.banner { margin: 0.5rem 0; padding: 0.5rem 0.9rem; border-left: 4px solid var(--accent); background: var(--wash); }
.banner.warn { border-color: #e69f00; background: #fdf3e0; }
.banner.caution { border-color: #e69f00; }
.banner.fail { border-color: #d55e00; background: #fbe3d3; font-weight: 600; }
.paper { float: right; letter-spacing: 0; text-transform: none; }
.paper a, button { margin-left: 0.3rem; padding: 0.15rem 0.6rem; border: 1px solid var(--line); border-radius: 4px; color: var(--accent); background: none; font: inherit; text-decoration: none; cursor: pointer; }
#findings { margin-top: 1rem; }
.finding { padding: 0.7rem 0; border-top: 1px solid var(--line); }
.finding h2 { display: inline; margin: 0 0.6rem 0 0; padding: 0; border: 0; font-size: 1.12rem; }
.finding h2 a { text-decoration: none; }
.finding .answer { display: inline; font-size: 1.12rem; font-weight: 600; }
.finding figure { margin: 0.5rem 0 0.3rem; }
.finding dl { grid-template-columns: 6rem minmax(0, 1fr); gap: 0.25rem 0.6rem; margin: 0; line-height: 1.4; }
.finding dt { color: var(--muted); }
.finding dd p { margin: 0; }
.more { color: var(--muted); font-size: 0.87em; }
.part > summary { font-size: 1.07rem; font-weight: 600; }
.main th, .main td { padding-block: 0.15rem; border: 0; }
.main thead th { border-block: 1px solid var(--ink); }
.main table { border-bottom: 1px solid var(--ink); }
.main .name { text-align: left; }
.main th[scope='rowgroup'] { padding-top: 0.45rem; font-style: italic; }
.main th[scope='row'] { padding-left: 0.8rem; font-weight: inherit; }
.closest { background: var(--wash); font-weight: 600; }
nav { display: flex; flex-wrap: wrap; gap: 0.2rem 1.1rem; margin-top: 1rem; font-size: 0.9rem; }
.note, figcaption, .absent, footer { color: var(--muted); font-size: 0.87rem; }
.absent, .remark { margin: 0; padding: 0.4rem 0 0.4rem 1.05rem; border-bottom: 1px solid var(--line); }
.absent b { color: var(--ink); font-weight: 600; }
footer { margin-top: 3rem; padding-top: 0.8rem; border-top: 1px solid var(--line); }
figure { position: relative; margin: 0 0 0.9rem; }
figure h3 { padding-right: 4.5rem; }
figure svg { display: block; width: 100%; height: auto; }
figcaption { margin-top: 0.3rem; }
.download { position: absolute; top: 0; right: 0; padding: 0.15rem 0.6rem; border: 1px solid var(--line); border-radius: 4px; font-size: 0.8rem; text-decoration: none; }
.download::before { content: '↓ '; }
details { border-bottom: 1px solid var(--line); }
details[open] { padding-bottom: 0.5rem; }
summary { padding: 0.4rem 0; color: var(--accent); cursor: pointer; }
td details, td summary { padding: 0; border: 0; }
.table { margin: 0.6rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.87rem; line-height: 1.3; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.45rem; border-bottom: 1px solid var(--line); text-align: right; vertical-align: top; }
td { white-space: nowrap; }
th { font-weight: 600; }
thead th { border-bottom: 1px solid var(--ink); vertical-align: bottom; }
tr > :first-child { padding-left: 0; text-align: left; }
tbody th { min-width: 9.5em; overflow-wrap: anywhere; }
.prose tbody th { min-width: 0; overflow-wrap: break-word; }
.prose th, .prose td { text-align: left; white-space: normal; }
.methods { padding: 0.4rem 1.2rem; background: var(--wash); font-family: Georgia, 'Times New Roman', serif; }
dl { display: grid; grid-template-columns: 11rem minmax(0, 1fr); gap: 0.4rem 1rem; font-size: 0.93rem; }
dt { font-weight: 600; }
dd { margin: 0; }
@media (max-width: 640px) {
  body { padding: 16px 12px; }
  .finding dl, dl { grid-template-columns: minmax(0, 1fr); gap: 0.1rem; }
}
@page { margin: 16mm 14mm; }
@media print {
  html { font-size: 9pt; line-height: 1.35; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  body { max-width: none; padding: 0; }
  nav, .download, .paper, .hint, .part:not([open]), #supplement:not(:has(.part[open])) { display: none; }
  #supplement { break-before: page; }
  h2 { margin-top: 1.6rem; padding-top: 0.6rem; }
  h3 { margin-top: 1.1rem; }
  .main th, .main td { padding-block: 0.08rem; }
  .main:not(:has(tr:nth-child(7))) { break-inside: avoid; }
  .main tbody:last-child { break-before: avoid; }
  .methods { padding: 0; background: none; }
  footer { margin-top: 1rem; break-before: avoid; }
  a, summary { color: inherit; text-decoration: none; }
  summary { font-weight: 600; list-style: none; }
  details:not([open]) > summary { font-weight: 400; }
  details:not([open]) > summary::after { content: ' (folded: open it on screen to print it)'; color: var(--muted); }
  .absent, .remark { padding-left: 0; }
  .table { overflow: visible; }
  table { font-size: 0.8rem; }
  th, td { padding: 0.25rem 0.3rem; }
  figure svg { max-height: 225mm; }
  figure, tr, h2 + p, .finding, .banner, .block { break-inside: avoid; }
  h2, h3, h2 + p, details[open] > summary, tr:has(th[scope='rowgroup']) { break-after: avoid; }
  .finding h2 { break-after: auto; }
  .table + .note { break-before: avoid; }
}
`;
