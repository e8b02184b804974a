// The page's elements. Text is only ever inserted as text nodes, so no name can become markup.

const present = children => children.flat(Infinity).filter(Boolean);

// `kind` is a tag and its classes, as in "figure.wide". Children that are null or false are left out.
function element(kind, ...children) {
  const [tag, ...classes] = kind.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  made.append(...present(children));
  return made;
}

const withProperties = Object.assign;
const button = (text, onclick) => withProperties(element('button', text), {onclick});
const note = text => text && element('p.note', text);
const notice = (tone, text) => element(`p.notice.${tone}`, text);
const badge = (tone, text) => element(`span.${tone}`, text);
const toneOf = status => ({ok: 'good', saturated: 'warn', degraded: 'warn'})[status] ?? 'bad';
const tile = (name, value, detail) => element('div.tile', element('span', name), element('b', value), element('span', detail));
const definitions = pairs => element('dl', pairs.map(([term, text]) => [element('dt', term), element('dd', text)]));

function showPage({kind, title, lead, badges}, ...parts) {
  document.title = `${title} · Lightloom`;
  const header = element('header', element('p.kicker', `Lightloom · ${kind}`), element('h1', title),
                         element('p.lead', lead), element('div.badges', badges));
  document.querySelector('main').append(header, ...present(parts));
}

// Returns false if the section has no cards.
function section(title, ...cards) {
  return present(cards).length > 0 && element('section', element('h2', title), element('div.cards', cards));
}

// `width` is "narrow", "broad", "wide" or none.
function card({title, caption, width = '', action}, ...body) {
  return element(`figure.${width}`, element('figcaption', element('h3', title), action), body, note(caption));
}

function save(name, address) {
  withProperties(element('a'), {download: name, href: address}).click();
}

const dataAddress = (type, text) => `data:${type};charset=utf-8,${encodeURIComponent(text)}`;

// The SVG is embedded as an image, so that no script in it can run.
function drawingCard(title, {svg, caption}, width) {
  if (!svg) return card({title, caption, width});
  const src = dataAddress('image/svg+xml', svg);
  return card({title, caption, width, action: button('SVG', () => save('topology.svg', src))},
              withProperties(element('img'), {src, alt: caption}));
}

const scenarioText = text => element('div.columns', text.split('\n\n').map(table => element('pre', table)));
const scenarioButton = text => button('TOML', () => save('scenario.toml', dataAddress('application/toml', text)));

// A section whose cards are redrawn whenever a menu changes. A choice is {label, fields, chosen}.
function chooserSection(title, choices, cardsFor) {
  const cards = element('div.cards');
  const menus = choices.map(({fields, chosen}) => withProperties(
    element('select', fields.map(field => new Option(titleOf(field), field, false, field === chosen))), {onchange: redraw}));
  function redraw() {
    for (const canvas of cards.querySelectorAll('canvas')) Chart.getChart(canvas)?.destroy();
    cards.replaceChildren(...present([cardsFor(...menus.map(menu => menu.value))]));
  }
  redraw();
  const controls = choices.map(({label}, index) => element('label', label, menus[index]));
  return element('section', element('h2', title), element('div.controls', controls), cards);
}
