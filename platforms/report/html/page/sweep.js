// The page of a sweep. A point is a Map from a column's name to its cell.

const isFeasiblePoint = point => point.get('status') === 'ok' && point.get('budget.closes') !== false;
const isOnFront = point => point.get('pareto') === true;
const spreadOf = (point, field) => point.get(`${field}.ci95`);
// A word such as "tornado" needs no key to explain it.
const settingOf = (point, keys) => keys.filter(key => point.get(key) !== null).map(key =>
  typeof point.get(key) === 'string' && !unitOf(key) ? point.get(key) : `${key.split('.').pop()}=${plain(point.get(key))}`).join(' ');
// A varied key's value as the user gave it. A point that omits the key has its default.
const typed = value => value === null ? 'default' : String(value);
const valuesText = (point, keys) => keys.map(key => typed(point.get(key))).join(', ');
const goalText = ({field, goal}) => `${goal === 'max' ? 'maximum' : 'minimum'} ${field}`;

// The numeric results that differ from point to point, with the goals and leading fields first.
function changingResults({columns, varied, pareto, leading, finished}) {
  const goals = pareto.map(goal => goal.field);
  const numbersOf = field => distinct(finished.map(point => point.get(field)).filter(isNumber));
  return distinct([...goals, ...leading, ...columns]).filter(field => goals.includes(field) ||
    (!varied.includes(field) && !field.endsWith('.ci95') && !field.startsWith('scenario.') && numbersOf(field).length > 1));
}

function pointsTable({varied, points, pareto}, fields) {
  const rowsPerBatch = 200;
  const hasReasons = points.some(point => point.get('reason'));
  const limits = ['saturation.bottleneck.name', 'bottleneck.name'].find(column => points.some(point => point.get(column)));
  const columns = present([varied, 'status', points.some(point => point.get('budget.closes') === false) && 'budget.closes', fields, limits, hasReasons && 'reason']);
  const align = column => ['status', 'reason', limits].includes(column) ? 'words' : '';
  const cell = (point, column) => {
    const [value, spread] = [point.get(column), spreadOf(point, column)];
    const tone = column === 'status' && value !== 'ok' ? toneOf(value) : column === 'budget.closes' && value === false ? 'bad' : '';
    const text = column === 'reason' ? value : plain(value, varied.includes(column) ? 10 : 4);
    return element(`td.${align(column)}.${tone}`, text, spread > 0 && element('small', ` ± ${figure(spread, 2)}`));
  };
  const ordered = [...points].sort((one, other) => isOnFront(other) - isOnFront(one));
  const body = element('tbody');
  const more = button('Show more', showMore);
  function showMore() {
    const next = ordered.slice(body.rows.length, body.rows.length + rowsPerBatch);
    body.append(...next.map(point => element(isOnFront(point) ? 'tr.front' : 'tr', columns.map(column => cell(point, column)))));
    more.hidden = body.rows.length === ordered.length;
  }
  let sorted = {};
  function sortBy(column) {
    sorted = {column, sign: sorted.column === column ? -sorted.sign : 1};
    const order = (one, other) => (one === null) - (other === null) || sorted.sign * ((one > other) - (one < other));
    ordered.sort((one, other) => order(one.get(column), other.get(column)));
    body.replaceChildren();
    showMore();
  }
  showMore();
  const head = element('tr', columns.map(column => element(`th.${align(column)}`, button(titleOf(column), () => sortBy(column)))));
  const caption = `${pareto.length > 0 ? 'The Pareto front is shaded. ' : ''}Click a heading to sort by it.`;
  return card({title: 'Results', width: 'wide', caption, action: more}, element('div.scroll.long', element('table', element('thead', head), body)));
}

const shellWord = word => /^[\w.,:=\/+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function sweepText({command, varied, points}) {
  return definitions([['command', element('pre', command.map(shellWord).join(' '))], ...varied.map(key => {
    const values = distinct(points.map(point => point.get(key))).map(value => plain(value, 10));
    return [key, values.length <= 24 ? values.join(', ') : `${values.slice(0, 4).join(', ')} … ${values.at(-1)}`];
  })]);
}

// Scenario files often differ only at the end of a long path.
function dropCommonFolder(points) {
  const folders = distinct(points.map(point => String(point.get('scenario') ?? '').replace(/[^/]*$/, '')));
  if (folders.length > 1 || folders[0] === '') return;
  for (const point of points) point.set('scenario', point.get('scenario').slice(folders[0].length));
}

function showSweep(data) {
  const points = data.rows.map(row => new Map(data.columns.map((column, at) => [column, row[at]])));
  dropCommonFolder(points);
  const sweep = {...data, points, finished: points.filter(point => ranToCompletion(point.get('status')))};
  const {varied, pareto, scenario_file: file} = sweep;
  const goals = pareto.map(goal => goal.field);
  // With synthetic traffic, these fields mostly reflect the measurement window.
  if (sweep.columns.includes('load.accepted')) sweep.leading = sweep.leading.filter(field => !['time_ns', 'slots'].includes(field));
  const results = changingResults(sweep);
  const primary = results.filter(field => goals.includes(field) || sweep.leading.includes(field));
  const listed = distinct([...primary, ...sweep.leading.filter(field => sweep.columns.includes(field))]).slice(0, Math.max(7, goals.length));
  const stopped = points.length - sweep.finished.length;
  const isTruncated = points.length < sweep.all_points || sweep.columns.length < sweep.all_columns;
  showPage({
    kind: 'sweep', title: sweep.title,
    lead: `${counted(sweep.all_points, 'point')}${varied.length > 0 ? ` over ${varied.join(', ')}` : ''}` +
          (sweep.seeds > 1 ? `, each the mean of ${sweep.seeds} seeds` : ''),
    badges: [
      sweep.statuses.sort((one, other) => other.points - one.points).map(({status, points: count}) => badge(toneOf(status), `${figure(count)} ${status}`)),
      sweep.unclosed > 0 && badge('bad', `${figure(sweep.unclosed)} ok but with a failed budget`),
    ],
  },
  sweep.warnings.map(warning => notice('warn', warning)),
  isTruncated && notice('warn', `To stay small, this page has ${figure(points.length)} of the ${figure(sweep.all_points)} points and ` +
                          `${sweep.columns.length} of the ${sweep.all_columns} columns. results.csv has them all.`),
  pareto.length > 0 && sweep.front_size === 0 && notice('warn', 'There is no Pareto front: no point is ok with a budget that closes.'),
  stopped > 0 && note(`The table has ${counted(stopped, 'point')} that did not run to completion, which the result charts omit.`),
  section('Load', loadCards(sweep)),
  tradeOffSection(sweep, results),
  trendSection(sweep, results, primary.length > 0 ? primary : results),
  section('Optics and energy', sweepBerCard(sweep), sweepEnergyCard(sweep)),
  section('Points', pointsTable(sweep, listed)),
  section('Scenario', card({title: 'The sweep', width: 'wide'}, sweepText(sweep)),
          file && card({title: 'Settings common to all points', width: 'wide', action: scenarioButton(file)}, scenarioText(file))));
}
