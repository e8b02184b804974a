// A chart's data as CSV, in the units of its axes.

// The apostrophe keeps a spreadsheet from taking a name for a formula.
function csvCell(value) {
  if (typeof value !== 'string') return isNumber(value) ? String(Number(value.toPrecision(12))) : '';
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// The byte-order mark makes spreadsheets read units such as µs as UTF-8.
const csvText = rows => `\ufeff${rows.map(row => `${row.map(csvCell).join(',')}\n`).join('')}`;

// A bar has a value or a range, and its name is among `labels` unless the bar itself gives one.
function barRows({labels, datasets, scales}) {
  const unit = scales.x.title.text;
  const bars = datasets.flatMap(({label, data}) => data.flatMap((bar, row) =>
    bar === null ? [] : [[bar.y ?? labels[row], label || '', ...[bar.x ?? bar].flat()]]));
  return [['name', 'series', ...(bars.some(bar => bar.length > 3) ? [`${unit}, from`, `${unit}, to`] : [unit])], ...bars];
}

// An axis that does not plot its values as they are has `valueAt`, which gives them back.
function pointRows({datasets, scales, seriesTitle = 'series'}) {
  const valueOn = (scale, place) => scale.valueAt?.(place) ?? place;
  const points = datasets.flatMap(({label, data}) => data.map(point => ({...point, series: label || undefined})));
  const columns = [
    [seriesTitle, point => point.series], ['name', point => point.id ?? (point.name || undefined)],
    [scales.x.title.text, point => valueOn(scales.x, point.x)], [scales.y.title.text, point => valueOn(scales.y, point.y)],
    ['95% confidence, ±', point => point.spread > 0 ? point.spread : undefined], ['status', point => point.status],
  ].filter(([, cellOf]) => points.some(point => cellOf(point) !== undefined));
  return [columns.map(([heading]) => heading), ...points.map(point => columns.map(([, cellOf]) => cellOf(point)))];
}

const chartRows = chart => chart.rows?.() ?? (chart.labels ? barRows(chart) : pointRows(chart));
