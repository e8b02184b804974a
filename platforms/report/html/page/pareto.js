// The Pareto plot of a comparison or a sweep.

// Each point has `values` for the two `fields`, a `name`, `feasible` and `onFront`. If the front is over exactly these two
// fields, `goals` gives "min" or "max" for each, and the front is drawn as a staircase.
function paretoCard(about, {fields, points, goals, nameAll}) {
  if (points.length === 0) return null;
  const [x, y] = fields.map((field, at) => fieldAxis(field, points.map(point => point.values[at])));
  const dots = chosen => points.filter(chosen).map(point => ({
    x: x.place(point.values[0]), y: y.place(point.values[1]), spread: y.place(point.spread),
    id: point.name, name: (nameAll || point.onFront) && point.name,
    tip: () => [point.name, ...fields.map((field, at) => `${nameOf(field)}: ${quantity(point.values[at], unitOf(field))}`)],
  })).sort((one, other) => one.x - other.x);
  const front = dots(point => point.onFront);
  const pointRadius = points.length > 500 ? 2 : 4.5;
  const datasets = [
    series('Pareto front', blue, front, {pointRadius: pointRadius + 1, showLine: Boolean(goals), stepped: goals?.[0] === 'max' ? 'after' : 'before'}),
    series(front.length > 0 ? 'others' : !points.every(point => point.feasible) && 'ok', front.length > 0 ? '#8fa6bd' : blue, dots(point => point.feasible && !point.onFront), {pointRadius, borderWidth: 0}),
    series('failed, saturated or budget does not close', red, dots(point => !point.feasible && !point.onFront), {pointRadius, pointStyle: 'crossRot'}),
  ];
  return scatterCard(about, {datasets: datasets.filter(set => set.data.length > 0), x: x.scale, y: y.scale});
}
