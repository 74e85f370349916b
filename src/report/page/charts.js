// The map of folders, and the charts of a replay.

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

// The one without a name stands for the folder's own files.
function subfolders(prefix) {
  const byName = new Map();
  for (const {path, lines, duplicated} of data.folders.filter((folder) => folder.path.startsWith(prefix))) {
    const name = path.slice(prefix.length, path.indexOf('/', prefix.length) + 1);
    const sum = byName.get(name) ?? {name, lines: 0, duplicated: 0};
    byName.set(name, {name, lines: sum.lines + lines, duplicated: sum.duplicated + duplicated});
  }
  return [...byName.values()].sort((a, b) => b.lines - a.lines);
}

function folderMap(start, onlyOwn) {
  const [LETTER_WIDTH, LINE_HEIGHT, MAP_HEIGHT] = [7, 18, 260];
  let path = start;
  let folders = subfolders(path);
  while (folders.length === 1 && folders[0].name) folders = subfolders(path += folders[0].name);
  const small = [];
  const links = tiles(folders, 0, 0, 100, 100).map(({folder, x, y, width, height}) => {
    const share = Math.round(100 * folder.duplicated / folder.lines);
    const label = `${folder.name || 'own files'} ${share}%`;
    const link = {href: linkTo({folder: path + folder.name, own: folder.name ? '' : '1'}), title: `${label} of ${folder.lines} lines`};
    if (onlyOwn && !folder.name) link['aria-current'] = 'true';
    const fits = width / 100 * document.body.clientWidth > (label.length + 2) * LETTER_WIDTH && height / 100 * MAP_HEIGHT > LINE_HEIGHT;
    if (!fits) small.push(html('a', link, `${small.length + 1}. ${label}`));
    const style = `left:${x}%;top:${y}%;width:${width}%;height:${height}%;--share:${Math.min(1.5 * share, 75)}%`;
    return html('a', {...link, style, 'aria-label': link.title}, fits ? label : `${small.length}`);
  });
  const parts = path.match(/[^/]*\//g) ?? [];
  const trail = parts.map((part, i) => html('a', {href: linkTo({folder: parts.slice(0, i + 1).join(''), own: ''})}, part));
  return html('section', {},
      html('h2', {}, 'Duplication in ', html('a', {href: linkTo({folder: '', own: ''})}, './'), trail, onlyOwn ? ', own files only' : ''),
      html('p', {class: 'dim'}, 'A tile\'s size is the number of lines in its functions. Its colour and percentage are the share of them that is duplicated.'),
      html('div', {class: 'map', style: `height:${MAP_HEIGHT}px`}, links), html('p', {class: 'legend'}, small));
}

// The plot runs from x 50 to 490, and from y 170 up to 10.
function chart(title, [across, up], top, ...shapes) {
  const label = (attributes, text) => svg('text', {'text-anchor': 'middle', ...attributes}, text);
  return html('section', {}, html('h2', {}, title), svg('svg', {viewBox: '0 0 500 210', role: 'img', 'aria-label': title},
      svg('polyline', {points: '50,10 50,170 490,170', fill: 'none', stroke: 'var(--dim)'}),
      label({x: 270, y: 205}, across), label({transform: 'translate(12 90) rotate(-90)'}, up),
      label({x: 45, y: 16, 'text-anchor': 'end'}, top), label({x: 45, y: 172, 'text-anchor': 'end'}, '0'), shapes));
}

function timeline(periods) {
  const most = Math.max(...periods.map(([, counts]) => counts[1]));
  const step = 440 / Math.max(periods.length, 8);
  const bars = periods.map(([name, [commits, warnings, confirmed]], i) => {
    const bar = (count, colour) => svg('rect',
        {x: 52 + i * step, y: 170 - 160 * count / most, width: 0.8 * step, height: 160 * count / most, fill: colour});
    const labelled = i % Math.ceil(periods.length / 8) === 0;
    return svg('g', {}, svg('title', {}, `${name}: ${warnings} warnings in ${commits} commits, ${confirmed} confirmed`),
        bar(warnings, 'var(--line)'), bar(confirmed, 'var(--heat)'),
        svg('text', {x: 52 + (i + 0.4) * step, y: 185, 'text-anchor': 'middle'}, labelled ? name : ''));
  });
  return chart('Warnings over time; in colour, those that a later edit confirmed', ['Date of the commit', 'Warnings'], `${most}`, bars);
}

function liftCurve() {
  const curve = (points, colour) => svg('polyline', {
    points: points.map((share, i) => `${50 + 440 * i / (points.length - 1)},${170 - 160 * share}`).join(' '),
    fill: 'none', stroke: colour, 'stroke-width': 2});
  const series = [['risk', data.lift.risk, 'var(--heat)'], ['added lines', data.lift['added lines'], 'var(--accent)'],
    ['chance', [0, 1], 'var(--dim)']];
  return chart('What reviewing in order of risk would find', ['Share of changed functions reviewed', 'Share of later bugs found'], '100%',
      series.map(([name, points, colour], i) =>
        [curve(points, colour), svg('text', {x: 400, y: 120 + 16 * i, style: `fill:${colour}`}, name)]),
      svg('text', {x: 490, y: 185, 'text-anchor': 'end'}, '100%'));
}

function replayCharts() {
  return html('div', {class: 'charts'}, data.items.length > 0 ? timeline(Object.entries(data.timeline)) : [],
      data.lift.risk.length > 0 ? liftCurve() : []);
}
