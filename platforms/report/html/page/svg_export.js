// Chart.js draws only on a canvas, so a chart is exported by drawing it again and recording each call as SVG.

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== '') made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const rounded = number => Math.round(100 * number) / 100;

// Returns replacements for the methods of `context`, which add what they draw to `root`.
function svgRecorder(context, root, pixelRatio) {
  let path = [];
  let group = root;
  let clips = 0;
  const savedGroups = [];
  const toPage = () => new DOMMatrix().scale(1 / pixelRatio).multiply(context.getTransform());
  const at = (x, y) => {
    const point = toPage().transformPoint({x, y});
    return `${rounded(point.x)} ${rounded(point.y)}`;
  };
  const box = (x, y, width, height) => `M${at(x, y)}L${at(x + width, y)}L${at(x + width, y + height)}L${at(x, y + height)}Z`;
  const filled = () => ({fill: context.fillStyle});
  const stroked = () => ({
    fill: 'none', stroke: context.strokeStyle, 'stroke-width': context.lineWidth, 'stroke-linejoin': context.lineJoin,
    'stroke-dasharray': context.getLineDash().join(' '),
  });
  const draw = (d, paint) => d && group.append(svgElement('path', {d, ...paint}));
  const text = paint => (words, x, y) => {
    const {a, b, c, d, e, f} = toPage().translate(x, y);
    const [, weight = '', size, family] = context.font.match(/(bold )?([\d.]+)px (.*)/);
    // Not every program that reads SVG supports baselines, so the text is shifted instead.
    const shift = {top: 0.8, middle: 0.32, bottom: -0.2}[context.textBaseline] ?? 0;
    group.append(svgElement('text', {
      transform: `matrix(${[a, b, c, d, e, f].map(rounded).join(' ')})`, y: rounded(shift * size),
      'font-family': family, 'font-size': size, 'font-weight': weight.trim(),
      'text-anchor': {center: 'middle', right: 'end'}[context.textAlign] ?? '', ...paint(),
    }, String(words).replace(/\p{Cc}/gu, ' ')));
  };
  return {
    beginPath() { path = []; },
    closePath: () => path.push('Z'),
    moveTo: (x, y) => path.push(`M${at(x, y)}`),
    lineTo: (x, y) => path.push(`${path.length > 0 ? 'L' : 'M'}${at(x, y)}`),
    rect: (...area) => path.push(box(...area)),
    // One SVG arc cannot be a whole circle, so each is drawn in halves.
    arc(x, y, radius, start, end, anticlockwise) {
      const turn = 2 * Math.PI;
      const sweep = anticlockwise ? -((start - end + turn) % turn) : end - start >= turn ? turn : (end - start + turn) % turn;
      const [first, ...others] = [0, 0.5, 1].map(part => at(x + radius * Math.cos(start + part * sweep), y + radius * Math.sin(start + part * sweep)));
      path.push(`${path.length > 0 ? 'L' : 'M'}${first}`, ...others.map(point => `A${radius} ${radius} 0 0 ${anticlockwise ? 0 : 1} ${point}`));
    },
    fill: () => draw(path.join(''), filled()),
    stroke: () => draw(path.join(''), stroked()),
    fillRect: (...area) => draw(box(...area), filled()),
    strokeRect: (...area) => draw(box(...area), stroked()),
    fillText: text(filled),
    strokeText: text(stroked),
    save: () => savedGroups.push(group),
    restore() { group = savedGroups.pop() ?? root; },
    clip() {
      const id = `clip${++clips}`;
      group.append(svgElement('clipPath', {id}, svgElement('path', {d: path.join('')})));
      group = group.appendChild(svgElement('g', {'clip-path': `url(#${id})`}));
    },
  };
}

function chartSvg(chart, title) {
  const {ctx: context, width, height} = chart;
  const root = svgElement('svg', {width, height, viewBox: `0 0 ${width} ${height}`}, svgElement('title', {}, title.replace(/\p{Cc}/gu, ' ')));
  const recorder = svgRecorder(context, root, chart.currentDevicePixelRatio);
  for (const [name, record] of Object.entries(recorder)) {
    context[name] = (...values) => {
      record(...values);
      CanvasRenderingContext2D.prototype[name].apply(context, values);
    };
  }
  try {
    chart.draw();
  } finally {
    for (const name of Object.keys(recorder)) delete context[name];
  }
  return new XMLSerializer().serializeToString(root);
}
