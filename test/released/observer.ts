import { once } from 'node:events';
import { parse } from 'csv-parse/sync';
import ExcelJS from 'exceljs';
import { KeyPaths } from './key-paths.js';
import type { Names } from './pinned.js';

/** Runs the built command, and notes all that another program could come to rely on. */
export class Observer {
  readonly json = new KeyPaths();
  readonly report = new KeyPaths();
  readonly routes = new KeyPaths();
  readonly statuses = new KeyPaths();
  readonly columns: Names = {};

  /** Runs a command with `--json` and gives what it printed. `when` names the case, where a command has several statuses. */
  async run(study, command: string, args: string[] = [], { when = '', env = {} } = {}) {
    return this.noteEnd(command, when, await study.cli([...command.split(' '), ...args, '--json'], { env }));
  }

  noteEnd(command: string, when: string, { status, json, output }) {
    if (json === undefined) throw new Error(`${command} printed no JSON:\n${output}`);
    this.json.add(json.error ? 'error' : command, json);
    const place = when ? `${command}, when ${when}` : command;
    this.statuses.note(place, `status=${status}`);
    if (json.error && !when) throw new Error(`${command} failed:\n${output}`);
    return json;
  }

  /** Starts `review` or `mark`, hands `use` a way to ask its routes, and stops it. */
  async serve(study, command: string, use) {
    const { child, output, finished } = study.start([command, '--port', '0', '--no-open', '--json']);
    try {
      const printed = () => /^}$/m.test(output.stdout);
      while (!printed() && child.exitCode === null) await Promise.race([once(child.stdout, 'data'), finished]);
      const started = JSON.parse(output.stdout);
      if (started.error) throw new Error(`${command} failed:\n${output.stdout}`);
      this.json.add(command, started);
      await use(this.clientOf(command, new URL(started.url)));
    } finally {
      child.kill();
      await finished;
    }
  }

  async readReport(study) {
    for (const file of study.list('reports')) this.report.note('files', file);
    this.report.add('evaluation.json', JSON.parse(study.read('reports/evaluation.json')));
    for (const { figure } of study.table('figures')) this.report.note('figures', figure);
    for (const { outcome } of study.table('contrasts')) this.report.note('outcomes of contrasts', outcome);
    for (const name of ['figures.csv', 'contrasts.csv', 'items.csv']) {
      [this.columns[name]] = parse(study.read(`reports/${name}`), { bom: true, to: 1 });
    }
    const workbook = await new ExcelJS.Workbook().xlsx.readFile(study.path('reports/report.xlsx'));
    for (const sheet of workbook.worksheets) this.columns[`sheet ${sheet.name}`] = sheet.getRow(1).values.slice(1);
  }

  /** A route is named as in `GET /api/clip/:key`. A GET takes its key, and a POST its body. */
  private clientOf(app: string, url: URL) {
    const headers = { authorization: `Bearer ${url.searchParams.get('token')}` };
    return async (route: string, given?) => {
      const [method, path] = route.split(' ');
      const target = path === '/' ? url : new URL(path.replace(':key', given), url);
      const body = method === 'POST' ? JSON.stringify(given ?? {}) : undefined;
      const response = await fetch(target, { method, headers, body });
      const [type] = response.headers.get('content-type').split(';');
      this.routes.note(`${app} ${route}`, `${response.status}=${type}`);
      const text = await response.text();
      if (type !== 'application/json') return undefined;
      const reply = JSON.parse(text);
      this.routes.add(`${app} ${route} reply`, reply);
      return reply;
    };
  }
}
