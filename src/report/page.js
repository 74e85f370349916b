'use strict';
// Shows the report in #data. The repository's text only ever becomes text nodes.
const data = JSON.parse(document.getElementById('data').textContent);
const PAGE_SIZE = 50;
const MARKS = {'-': 'removed', '+': 'added', '>': 'focus'};
const TOKENS = new RegExp(
    /(\/\/.*|\/\*.*?\*\/|^\s*[#*] .*)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\w.]*)|/.source +
    /\b(if|else|elif|for|while|do|switch|case|match|break|continue|return|throw|raise|try|catch|except|finally|new|def|fn|func?|function|let|var|const|class|null|nil|None|true|false)\b/.source,
    'g');

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

function highlighted(text) {
  const parts = [];
  let done = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = match[1] ? 'dim' : match[2] ? 'literal' : 'keyword';
    parts.push(text.slice(done, match.index), html('span', {class: kind}, match[0]));
    done = match.index + match[0].length;
  }
  return [...parts, text.slice(done)];
}

function cells(row, side) {
  if (!row) return [html('td', {class: 'number'}), html('td')];
  const [mark, , , text] = row;
  const kind = MARKS[mark] ?? '';
  const number = mark === '.' ? '...' : `${row[side] || row[1]} ${mark}`;
  return [html('td', {class: `number ${kind}`}, number), html('td', {class: kind}, highlighted(text))];
}

// Sets each run of removed lines beside the added lines that follow it.
function paired(rows) {
  const pairs = [];
  let waiting = 0;
  for (const row of rows) {
    if (row[0] === '-') {
      pairs.push([row, null]);
      waiting++;
    } else if (row[0] === '+' && waiting > 0) {
      pairs[pairs.length - waiting--][1] = row;
    } else {
      pairs.push([row[0] === '+' ? null : row, row]);
      waiting = 0;
    }
  }
  return pairs;
}

function panel({title, split, rows}) {
  const lines = split ? paired(rows).map(([left, right]) => html('tr', {}, cells(left, 1), cells(right, 2)))
                      : rows.map((row) => html('tr', {}, cells(row, 2)));
  return html('section', {class: split ? 'panel split' : 'panel'}, html('h3', {}, title), html('table', {}, lines));
}

function entry(item, open) {
  const [first] = item.places;
  const details = html('details', {}, html('summary', {}, html('span', {class: 'tag'}, item.tag),
      html('strong', {}, item.message), ' ', html('span', {class: 'dim'}, `${first.path}:${first.start}`)));
  const expand = () => {
    if (details.children.length > 1) return;
    const places = item.places.length > 1 ? item.places.map((at) => `${at.path}:${at.start}-${at.end}, ${at.label}`) : [];
    details.append(html('ul', {}, [...item.details, ...places].map((line) => html('li', {}, line))),
        html('div', {class: 'panels'}, item.panels.map(panel)));
  };
  details.addEventListener('toggle', expand);
  details.open = open;
  if (open) expand();
  return details;
}

// Divides a box among folders by their size, halving the list each time.
function tiles(folders, x, y, width, height) {
  if (folders.length <= 1) return folders.map((folder) => ({folder, x, y, width, height}));
  const total = folders.reduce((sum, folder) => sum + folder.lines, 0);
  let count = 0;
  let part = 0;
  while (count < folders.length - 1 && part < total / 2) part += folders[count++].lines;
  const [head, tail, share] = [folders.slice(0, count), folders.slice(count), part / total];
  return width * 4 > height
    ? [...tiles(head, x, y, width * share, height), ...tiles(tail, x + width * share, y, width * (1 - share), height)]
    : [...tiles(head, x, y, width, height * share), ...tiles(tail, x, y + height * share, width, height * (1 - share))];
}

function subfolders(prefix) {
  const byName = new Map();
  for (const {path, lines, duplicated} of data.folders.filter((folder) => folder.path.startsWith(prefix))) {
    const name = path.slice(prefix.length, path.indexOf('/', prefix.length) + 1);
    const sum = byName.get(name) ?? {name, lines: 0, duplicated: 0};
    byName.set(name, {name, lines: sum.lines + lines, duplicated: sum.duplicated + duplicated});
  }
  return [...byName.values()].sort((a, b) => b.lines - a.lines);
}

function folderMap(choose) {
  const section = html('section');
  const show = (path, trail) => {
    let folders = subfolders(path);
    while (folders.length === 1 && folders[0].name) folders = subfolders(path += folders[0].name);
    const go = (target, newTrail) => {
      show(target, newTrail);
      choose(newTrail.length > 0 ? target : '');
      section.querySelector('button').focus();
    };
    const buttons = tiles(folders, 0, 0, 100, 100).map(({folder, x, y, width, height}) => {
      const share = Math.round(100 * folder.duplicated / folder.lines);
      const label = `${folder.name || './'} ${share}%`;
      const style = `left:${x}%;top:${y}%;width:${width}%;height:${height}%;--share:${Math.min(1.5 * share, 75)}%`;
      const button = html('button', {style, title: label, 'aria-label': label}, width > 4 && height > 7 ? label : '');
      if (folder.name) button.onclick = () => go(path + folder.name, [...trail, path]);
      return button;
    });
    const up = html('button', {}, 'Up');
    up.onclick = () => go(trail.at(-1), trail.slice(0, -1));
    section.replaceChildren(
        html('h2', {}, trail.length > 0 ? [up, ' '] : [], `Share of function lines that are duplicated, in ${path || './'}`),
        html('div', {class: 'map'}, buttons));
  };
  show('', []);
  return section;
}

const chart = (title, ...shapes) =>
  html('section', {}, html('h2', {}, title), svg('svg', {viewBox: '0 0 500 200', role: 'img', 'aria-label': title}, ...shapes));

function timeline(periods) {
  const most = Math.max(1, ...periods.map(([, counts]) => counts[1]));
  const step = 470 / Math.max(periods.length, 8);
  const bars = periods.map(([name, [commits, warnings, confirmed]], i) => {
    const bar = (count, colour) => svg('rect',
        {x: 30 + i * step, y: 180 - 170 * count / most, width: 0.8 * step, height: 170 * count / most, fill: colour});
    const labelled = i % Math.ceil(periods.length / 8) === 0;
    return svg('g', {}, svg('title', {}, `${name}: ${warnings} warnings in ${commits} commits, ${confirmed} confirmed`),
        bar(warnings, 'var(--line)'), bar(confirmed, 'var(--heat)'), svg('text', {x: Math.min(30 + i * step, 465), y: 195}, labelled ? name : ''));
  });
  return chart('Warnings over time; in colour, those that a later edit confirmed', svg('text', {x: 0, y: 16}, `${most}`), bars);
}

function liftCurve() {
  const curve = (points, colour) => svg('polyline', {
    points: points.map((share, i) => `${35 + 455 * i / (points.length - 1)},${180 - 170 * share}`).join(' '),
    fill: 'none', stroke: colour, 'stroke-width': 2});
  const series = [['risk', data.lift.risk, 'var(--heat)'], ['added lines', data.lift['added lines'], 'var(--accent)'],
    ['chance', [0, 1], 'var(--dim)']];
  return chart('Share of later bugs found, by share of changed functions reviewed',
      series.flatMap(([name, points, colour], i) =>
        [curve(points, colour), svg('text', {x: 400, y: 125 + 16 * i, style: `fill:${colour}`}, name)]),
      svg('text', {x: 0, y: 16}, '100%'), svg('text', {x: 22, y: 195}, '0'), svg('text', {x: 465, y: 195}, '100%'));
}

const search = html('input', {type: 'search', placeholder: 'Filter by path, function or message', 'aria-label': 'Filter'});
const tags = html('select', {'aria-label': 'Kind'}, html('option', {value: ''}, 'All kinds'),
    [...new Set(data.items.map((item) => item.tag))].sort().map((tag) => html('option', {}, tag)));
const count = html('span', {class: 'dim', role: 'status'});
const list = html('main');
const more = html('button', {}, 'Show more');
const texts = data.items.map((item) =>
  [item.message, ...item.details, ...item.places.flatMap((at) => [at.path, at.label])].join('\n').toLowerCase());
let folder = '';
let matching = [];

function showMore() {
  const shown = list.children.length;
  const entries = matching.slice(shown, shown + PAGE_SIZE).map((item, i) => entry(item, shown + i < 3));
  list.append(...entries);
  more.hidden = list.children.length === matching.length;
  if (shown > 0) entries[0].querySelector('summary').focus();
}

function filter() {
  const wanted = search.value.toLowerCase();
  matching = data.items.filter((item, i) => (!tags.value || item.tag === tags.value) && texts[i].includes(wanted) &&
      item.places.some((at) => at.path.startsWith(folder)));
  count.textContent = `${matching.length} of ${data.items.length}`;
  list.replaceChildren();
  showMore();
}

search.oninput = tags.onchange = filter;
more.onclick = showMore;
document.body.append(html('h1', {}, data.title), html('p', {class: 'dim'}, data.summary));
if (data.folders?.length > 0) {
  document.body.append(folderMap((path) => {
    folder = path;
    filter();
  }));
}
if (data.timeline) {
  document.body.append(html('div', {class: 'charts'}, timeline(Object.entries(data.timeline)),
      data.lift.risk.length > 0 ? liftCurve() : []));
}
document.body.append(html('div', {class: 'filters'}, search, tags, count), list, more);
if (data.skipped.length > 0) {
  document.body.append(html('details', {}, html('summary', {}, `Skipped (${data.skipped.length})`),
      html('ul', {}, data.skipped.map(({path, reason}) => html('li', {}, `${path}: ${reason}`)))));
}
filter();
