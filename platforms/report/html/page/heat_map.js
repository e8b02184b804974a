// Chart.js has no heat map, so this file paints the cells between a scatter chart's axes.

const ramp = [[222, 238, 248], [134, 190, 226], [38, 128, 190], [12, 72, 134], [10, 30, 72]];

function shade(share) {
  const along = Math.min(share, 1) * (ramp.length - 1);
  const step = Math.min(Math.floor(along), ramp.length - 2);
  return `rgb(${ramp[step].map((low, channel) => Math.round(low + (ramp[step + 1][channel] - low) * (along - step)))})`;
}

// An axis of integers, each centred on its cell. Ticks are a power of two apart, which suits node numbers.
function cellAxis(title, cells, step, {first = 0, maxTicks = 8} = {}) {
  const count = cells * step;
  const stride = 2 ** Math.max(0, Math.ceil(Math.log2(count / maxTicks)));
  const ticks = Array.from({length: Math.ceil(count / stride)}, (_, index) => first + index * stride);
  return axis(title, {
    min: first - 0.5, max: first + count - 0.5, grid: {drawOnChartArea: false}, afterBuildTicks: fixedTicks(ticks),
    cellStart: cell => first + cell * step,
  });
}

function paintCells(chart, {columns, rows}, colourAt) {
  const {left, top, width, height} = chart.chartArea;
  const snapToPixel = place => Math.round(place * chart.currentDevicePixelRatio) / chart.currentDevicePixelRatio;
  const [gapX, gapY] = [width / columns > 8 ? 1 : 0, height / rows > 8 ? 1 : 0];
  for (let index = 0; index < columns * rows; ++index) {
    const colour = colourAt(index);
    if (!colour) continue;
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [x, y] = [snapToPixel(left + width * column / columns), snapToPixel(top + height * row / rows)];
    chart.ctx.fillStyle = colour;
    chart.ctx.fillRect(x, y, snapToPixel(left + width * (column + 1) / columns) - x - gapX, snapToPixel(top + height * (row + 1) / rows) - y - gapY);
  }
  withProperties(chart.ctx, {strokeStyle: '#dde3ea', lineWidth: 1}).strokeRect(left, top, width, height);
}

function paintColourBar(chart) {
  const {right, top, bottom} = chart.chartArea;
  const bands = 64;
  const height = (bottom - top) / bands;
  for (let band = 0; band < bands; ++band)
    withProperties(chart.ctx, {fillStyle: shade(1 - band / (bands - 1))}).fillRect(right + 10, top + band * height, 12, (bands - band) * height);
}

// `grid` has `columns`, `rows` and `values`, row by row. Cells are shaded up to `scale.max`, or else coloured
// by `kinds`, which has `names` and `of`, a number for each cell. Cells of 0 stay white.
function heatCard(about, {grid, x, y, scale, kinds, describe}) {
  const scales = {x, y: {...y, reverse: true}};
  if (scale) {
    scales.colour = axis(scale.title, {
      axis: 'y', position: 'right', min: 0, max: scale.max, grid: {display: false, drawBorder: false},
      ticks: {padding: 20, maxTicksLimit: 6, precision: scale.precision, includeBounds: false},
    });
  }
  const colourAt = index => grid.values[index] > 0 && (scale ? shade(grid.values[index] / scale.max) : colourOf(kinds.of(index)));
  return chartCard(about, {
    type: 'scatter', scales,
    rows() {
      const cells = grid.values.flatMap((value, index) => {
        const [column, row] = [index % grid.columns, Math.floor(index / grid.columns)];
        return value > 0 ? [[x.cellStart(column), y.cellStart(row), value, describe(index, column, row)]] : [];
      });
      return [[x.title.text, y.title.text, scale?.title ?? 'Packets per cell', 'cell'], ...cells];
    },
    datasets: (kinds?.names ?? []).map((name, index) => series(name, colourOf(index), [], {pointStyle: 'rect'})),
    more: {events: ['mousemove'], layout: {padding: {top: 6, right: 4}}},
    overlay(chart) {
      paintCells(chart, grid, colourAt);
      if (scale) paintColourBar(chart);
    },
    plugin: {
      afterEvent(chart, {event, inChartArea}) {
        const {left, top, width, height} = chart.chartArea;
        const cell = (offset, length, cells) => Math.max(0, Math.min(cells - 1, Math.floor(offset / length * cells)));
        const [column, row] = [cell(event.x - left, width, grid.columns), cell(event.y - top, height, grid.rows)];
        chart.canvas.title = inChartArea ? describe(row * grid.columns + column, column, row) : '';
      },
    },
  });
}
