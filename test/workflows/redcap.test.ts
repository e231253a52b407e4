import { beforeAll, expect, test } from 'vitest';
import { check, scores } from '../../src/index.js';
import { BY_VISIT, usedStudy } from '../support/used-study.js';

const FIELDS = [
  'study_id,enrolment,text,,',
  'named,cognition,text,,integer',
  'loss,cognition,text,,number_2dp_comma_decimal',
  'level,cognition,radio,"0, Low, or none | 1, High",',
  'doubled,cognition,calc,[named]*2,',
  'seen,enrolment,text,,date_ymd',
];
const WEB_HEADER =
  '"Variable / Field Name","Form Name","Field Type","Choices, Calculations, OR Slider Labels","Text Validation Type OR Show Slider Number"';
const API_HEADER =
  'field_name,form_name,field_type,select_choices_or_calculations,text_validation_type_or_show_slider_number';
const EVENTS = { '01': 'baseline_arm_1', '12m': 'month_12_arm_{arm}' };
const MAPPING = { idField: 'study_id', fields: { naming_total: 'named' }, events: EVENTS };

let study;
beforeAll(async () => {
  const rows = ['007,01,1,A#1', '007,12m,1,A#1', '010,12m,2,'];
  study = await usedStudy(
    { '007': '1@1 1@1 0@1' },
    {
      protocol: { scores: { total: { sum: {} }, loss: { linear: { of: { total: -0.25 } } } } },
      study: { asr: BY_VISIT },
      files: {
        'transcripts/007-naming-01.txt': '1@1 1@1 0@1',
        'transcripts/007-naming-12m.txt': '1@1 0@1 1@1',
        'transcripts/010-naming-12m.txt': '1@1 ? 0@1',
        'cohort.csv': ['participant,visit,arm,record,task,audio', ...rows.map((row) => `${row},naming,`)].join('\n'),
        'web.csv': `\uFEFF${[WEB_HEADER, ...FIELDS].join('\r\n')}`,
        'api.csv': [API_HEADER, ...FIELDS].join('\n'),
      },
    },
  );
});

async function linesWith(redcap) {
  study.set({ redcap });
  await scores({ study: study.dir });
  return study.read('reports/scores-redcap.csv').trimEnd().split('\n');
}

test('the file has the record id first, with its zeros, then the event, and a blank for what is unsettled', async () => {
  expect(await linesWith({ ...MAPPING, fields: { naming_total: 'named', naming_total_max: 'most' } })).toEqual([
    'study_id,redcap_event_name,named,most',
    '007,baseline_arm_1,2,2',
    '007,month_12_arm_1,2,2',
    '010,month_12_arm_2,,2',
  ]);
});

test.each(['web.csv', 'api.csv'])('a repeating instrument takes numbers as %s declares them', async (dictionary) => {
  const fields = { naming_total: 'named', naming_loss: 'loss' };
  const mapping = {
    idField: 'study_id',
    fields,
    dictionary,
    instrument: 'cognition',
    instances: { '01': 1, '12m': 2 },
  };
  expect((await linesWith(mapping)).slice(0, 3)).toEqual([
    'study_id,redcap_repeat_instrument,redcap_repeat_instance,named,loss',
    '007,cognition,1,2,"-0,50"',
    '007,cognition,2,2,"-0,50"',
  ]);
});

test.each([
  [{ fields: { naming_totl: 'named' } }, /no column "naming_totl". Did you mean "naming_total"/],
  [{ fields: { naming_total: 'named', naming_loss: 'named' } }, /"named" is taken/],
  [{ fields: { naming_total: 'Named' } }, /a name as REDCap has them/],
  [{ events: undefined }, /007 visit 01 and 007 visit 12m would be written to the same place/],
  [{ events: { '01': 'baseline_arm_1' } }, /No event is given for the visit "12m"/],
  [{ events: 'Baseline' }, /"Baseline" is no unique event name/],
  [{ instrument: 'cognition' }, /No instance is given for the visit "12m"/],
  [{ idColumn: 'record' }, /"A#1" cannot be a record id[^]*no value of "record" for 010/],
  [{ dictionary: 'cohort.csv' }, /no REDCap data dictionary/],
  [{ dictionary: 'web.csv', idField: 'record_id' }, /Set idField to study_id/],
  [{ dictionary: 'web.csv', fields: { naming_total: 'nameds' } }, /no field "nameds"/],
  [
    { dictionary: 'web.csv', fields: { naming_total: 'doubled', naming_loss: 'seen' } },
    /a calc field[^]*a date_ymd field/,
  ],
  [{ dictionary: 'web.csv', fields: { naming_total: 'level', naming_loss: 'named' } }, /refuse 2,[^]*refuse -0.5,/],
])('a mapping that REDCap would refuse is refused: %j', async (change, message) => {
  await expect(linesWith({ ...MAPPING, ...change })).rejects.toThrow(message);
});

test('check finds a mistake in the mapping, and a sheet without one takes the old file away', async () => {
  await linesWith(MAPPING);
  study.set({ redcap: { ...MAPPING, events: 'Baseline' } });
  expect((await check({ study: study.dir })).problems).toContainEqual(
    expect.objectContaining({ code: 'bad-redcap', file: 'study.yaml', place: expect.stringMatching(/^line/) }),
  );
  study.set({ redcap: undefined });
  await scores({ study: study.dir });
  expect(study.list('reports')).not.toContain('reports/scores-redcap.csv');
});
