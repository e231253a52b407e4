/** Which folders of src/ each folder may import. Every folder may import itself, wording/ and errors.ts. */
const inputs = ['study', 'artifacts', 'formats', 'protocol', 'views'];
const evidence = ['metadata', 'runtime', ...inputs];
const evaluation = ['references', 'plan', ...evidence];
const mayImport = {
  wording: [],
  protocol: [],
  views: [],
  formats: [],
  artifacts: [],
  runtime: [],
  study: ['runtime', 'artifacts', 'formats', 'protocol'],
  metadata: ['runtime', ...inputs],
  'stage1-acquire': ['metadata', 'runtime', 'study', 'artifacts', 'formats', 'views'],
  'stage2-score': ['metadata', 'runtime', 'study', 'artifacts', 'protocol', 'views'],
  plan: ['stage1-acquire', 'stage2-score', ...evidence],
  references: ['plan', ...evidence],
  evaluation,
  report: ['evaluation', ...evaluation],
  review: ['evaluation', ...evaluation],
  workflows: ['stage1-acquire', 'stage2-score', 'report', 'review', 'evaluation', ...evaluation],
  cli: ['workflows'],
};

const only = (name, from, folders) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: {
    path: '^src/',
    pathNot: [
      `^src/(${folders.join('|')}|wording)/`,
      '^src/errors\\.ts$',
      ...(name === 'views' ? ['^src/formats/(decode|libraries)\\.ts$'] : []),
    ],
  },
});

module.exports = {
  forbidden: [
    ...Object.entries(mayImport).map(([folder, others]) => only(folder, `^src/${folder}/`, [folder, ...others])),
    only('library-entry', '^src/index\\.ts$', ['workflows']),
    only('prompt-builder', '^src/stage2-score/prompt/', ['stage2-score/prompt', 'protocol', 'views']),
    {
      name: 'evaluation-needs-no-provider',
      severity: 'error',
      from: { path: '^src/(references|evaluation|report|review)/' },
      to: { path: '^src/plan/', pathNot: '^src/plan/plan\\.ts$' },
    },
    {
      name: 'pure',
      severity: 'error',
      from: { path: '^src/(wording|protocol|views|stage2-score/prompt|evaluation/statistics)/' },
      to: { dependencyTypes: ['core'] },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
