// These functions run in the page.

// Returns the faults in the page's charts and text, and the titles of the charts that are drawn.
export async function inspect() {
  await new Promise(requestAnimationFrame);
  const faults = [];
  const drawn = [];
  const colouredPixels = (context, ...area) => {
    const {data} = context.getImageData(...area);
    let count = 0;
    // The background, grid lines and text are nearly grey, or dark.
    for (let at = 0; at < data.length; at += 4) {
      const [max, min] = [Math.max(data[at], data[at + 1], data[at + 2]), Math.min(data[at], data[at + 1], data[at + 2])];
      if (max - min > 40 || (max - min > 20 && max > 225)) ++count;
    }
    return count;
  };
  // Reading the chart's own canvas twice would make Chromium warn.
  const copyOf = (source, width, height) => {
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(source, 0, 0, width, height);
    return context;
  };
  for (const picture of document.querySelectorAll('figure canvas, figure img')) {
    const title = picture.closest('figure').querySelector('h3').textContent;
    const chart = picture instanceof HTMLCanvasElement && Chart.getChart(picture);
    if (picture instanceof HTMLImageElement) await picture.decode();
    const {left = 0, top = 0, width, height} = chart?.chartArea ?? picture;
    const isDrawn = chart !== undefined && width > 60 && height > 20 &&
      colouredPixels(copyOf(picture, picture.clientWidth, picture.clientHeight), left, top - 4, width, height + 8) > 12;
    if (isDrawn) drawn.push(title); else faults.push(`undrawn: ${title}`);
    const boxes = chart?.options?.plugins.legend.display ? chart.legend.legendHitBoxes : [];
    if (boxes.some(box => box.top + box.height > chart.height || box.left + box.width > chart.width)) faults.push(`legend cut off: ${title}`);
    for (const scale of Object.values(chart?.scales ?? {})) {
      const {text} = scale.options.title;
      if (scale.type !== 'category' && !text) faults.push(`an axis has no title: ${title}`);
      if (/time|latency|power|energy(?!\.)|margin/i.test(text) && !/\(.+\)$/.test(text)) faults.push(`no unit on "${text}": ${title}`);
      if (scale.ticks.length === 0) faults.push(`no ticks on "${text}": ${title}`);
    }
  }
  const rightOf = part => part.getBoundingClientRect().right;
  if ([...document.querySelectorAll('figure .actions button')].some(each => rightOf(each) > rightOf(each.closest('figure'))))
    faults.push('a button is outside its card');
  const text = document.querySelector('main').textContent;
  const invalid = text.match(/.{0,30}(NaN|undefined|Infinity|\[object).{0,30}/);
  if (invalid) faults.push(`invalid value in the text: ${invalid[0]}`);
  if (document.scripts.length !== 3 || document.querySelector('main script, main marquee') || window.injected)
    faults.push('a name became markup');
  if (document.documentElement.scrollWidth > innerWidth) faults.push('the page is wider than its window');
  return {faults, drawn, text};
}

// Picks each menu's last choice, sorts each table, and points at each chart.
export async function interact() {
  for (const menu of document.querySelectorAll('select')) {
    menu.selectedIndex = menu.length - 1;
    menu.dispatchEvent(new Event('change'));
    await null;
  }
  for (const heading of document.querySelectorAll('th button')) heading.click();
  for (const chart of Object.values(Chart.instances)) {
    const {left, top} = chart.canvas.getBoundingClientRect();
    const {x, y} = chart.getDatasetMeta(0).data[0]?.getCenterPoint() ?? {x: chart.chartArea.left + 5, y: chart.chartArea.top + 5};
    if (x >= 0 && y >= 0) chart.canvas.dispatchEvent(new MouseEvent('mousemove', {clientX: left + x, clientY: top + y}));
  }
  await new Promise(requestAnimationFrame);
}

// The labels and data of the chart with this title.
export function chartData(title) {
  const canvas = [...document.querySelectorAll('canvas')].find(each => each.getAttribute('aria-label') === title);
  const {labels, datasets} = Chart.getChart(canvas).data;
  return JSON.parse(JSON.stringify({labels, datasets: datasets.map(({label, data, borderColor, pointStyle, pointRotation}) =>
    ({label, data, colour: borderColor, marker: `${pointStyle} ${pointRotation}`}))}));
}

// Presses every chart's SVG and CSV buttons. Returns the CSV files by title, and the faults in the files.
export async function exportCharts() {
  let saved;
  HTMLAnchorElement.prototype.click = function() { saved = this.href; };
  const [faults, tables] = [[], {}];
  for (const canvas of document.querySelectorAll('figure canvas')) {
    const title = canvas.getAttribute('aria-label');
    const press = format => {
      [...canvas.closest('figure').querySelectorAll('button')].find(each => each.textContent === format).click();
      return saved;
    };
    const address = press('CSV');
    tables[title] = decodeURIComponent(address.slice(address.indexOf(',') + 1));
    if (tables[title].trim().split('\n').length < 2 || /NaN|undefined|\[object/.test(tables[title])) faults.push(`bad CSV: ${title}`);

    // Both pictures are reduced, so that only the smoothing of their edges may differ.
    const image = Object.assign(new Image(), {src: press('SVG')});
    await image.decode();
    const [drawn, exported] = await Promise.all([canvas, image].map(async source => {
      const size = {resizeWidth: canvas.clientWidth >> 3, resizeHeight: canvas.clientHeight >> 3, resizeQuality: 'high'};
      const full = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
      full.drawImage(source, 0, 0, canvas.width, canvas.height);
      const small = new OffscreenCanvas(size.resizeWidth, size.resizeHeight).getContext('2d');
      small.drawImage(await createImageBitmap(full.canvas, size), 0, 0);
      return small.getImageData(0, 0, size.resizeWidth, size.resizeHeight).data;
    }));
    const differing = drawn.filter((value, at) => Math.abs(value - exported[at]) > 48).length;
    if (differing > drawn.length / 1000) faults.push(`the SVG differs from the chart in ${differing} of ${drawn.length} values: ${title}`);
  }
  return {faults, tables};
}
