// Shows code and diffs. A row is [mark, old number, new number, text].
const MARKS = {'-': 'removed', '+': 'added', '>': 'focus'};
const TOKENS = new RegExp(
    /(\/\/.*|\/\*.*?\*\/|^\s*[#*] .*)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\b\d[\w.]*)|/.source +
    /\b(if|else|elif|for|while|do|switch|case|match|break|continue|return|throw|raise|try|catch|except|finally|new|def|fn|func?|function|let|var|const|class|null|nil|None|true|false)\b/.source,
    'g');
const narrow = matchMedia('(max-width: 900px)');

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

// The positions that a longest common subsequence pairs. Past MOST_CELLS, only the equal ends are paired.
function common(a, b) {
  const MOST_CELLS = 2e7;
  let [start, end] = [0, 0];
  const shorter = Math.min(a.length, b.length);
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  const pairs = Array.from({length: start}, (_, i) => [i, i]);
  const [rows, columns] = [a.length - start - end, b.length - start - end];
  if (rows * columns <= MOST_CELLS) {
    const length = Array.from({length: rows + 1}, () => new Uint16Array(columns + 1));
    const equal = (i, j) => a[start + i] === b[start + j];
    for (let i = rows - 1; i >= 0; i--) {
      for (let j = columns - 1; j >= 0; j--)
        length[i][j] = equal(i, j) ? length[i + 1][j + 1] + 1 : Math.max(length[i + 1][j], length[i][j + 1]);
    }
    for (let i = 0, j = 0; i < rows && j < columns;) {
      if (equal(i, j)) pairs.push([start + i++, start + j++]);
      else if (length[i + 1][j] >= length[i][j + 1]) i++;
      else j++;
    }
  }
  for (; end > 0; end--) pairs.push([a.length - end, b.length - end]);
  return pairs;
}

// The text, with the words marked that the other line lacks.
function marked(text, other) {
  const [words, others] = [text, other].map((line) => line.match(/[\p{L}\p{N}_$]+|\s+|./gu) ?? []);
  const kept = new Set(common(words, others).map(([i]) => i));
  const solid = words.map((word, i) => word.trim() ? i : -1).filter((i) => i >= 0);
  // Between unrelated lines, marks would only be noise.
  if (3 * solid.filter((i) => kept.has(i)).length < solid.length) return highlighted(text);
  return words.map((word, i) => kept.has(i) || !word.trim() ? word : html('mark', {}, word));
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

function numberCell(row, side) {
  return html('td', {class: `number ${MARKS[row?.[0]] ?? ''}`}, row?.[0] === '.' ? '...' : `${row?.[side] || ''}`);
}

function codeCell(row, other) {
  if (!row) return html('td');
  const differs = other && other !== row && row[0] !== ' ';
  return html('td', {class: `code ${MARKS[row[0]] ?? ''}`, 'data-mark': row[0] === '.' ? ' ' : row[0]},
      differs ? marked(row[3], other[3]) : highlighted(row[3]));
}

function inOneColumn(pairs) {
  const isDiff = pairs.some(([left, right]) => left !== right);
  const line = (row, other) => html('tr', {}, isDiff ? numberCell(row, 1) : [], numberCell(row, 2), codeCell(row, other));
  const lines = [];
  let added = [];
  for (const [left, right] of pairs) {
    const isSame = left && right && right[0] !== '+';
    if (isSame) lines.push(...added.splice(0));
    if (left) lines.push(line(left, right));
    if (right && !isSame) added.push(line(right, left));
  }
  return [...lines, ...added];
}

function table(pairs, split) {
  const beside = ([left, right]) =>
    html('tr', {}, numberCell(left, 1), codeCell(left, right), numberCell(right, 2), codeCell(right, left));
  return html('table', {}, split && !narrow.matches ? pairs.map(beside) : inOneColumn(pairs));
}

function panel({title, split, rows}) {
  return html('section', {class: split ? 'panel split' : 'panel'}, html('h3', {}, title), table(paired(rows), split));
}

const bare = (line) => line.replace(/\s/g, '');
const shape = (line) => bare(line.replace(/"(?:\\.|[^"\\])*"|[\w$]+/g, 'x'));

// Pairs the equal lines that say something, and between those, the ones that differ only in names.
function counterparts(left, right) {
  const anchors = common(left.map(bare), right.map((line) => /\w/.test(line) ? bare(line) : null));
  let [i, j] = [0, 0];
  return [...anchors, [left.length, right.length]].flatMap(([toLeft, toRight]) => {
    const between = common(left.slice(i, toLeft).map(shape), right.slice(j, toRight).map(shape)).map(([a, b]) => [i + a, j + b]);
    [i, j] = [toLeft + 1, toRight + 1];
    return toLeft < left.length ? [...between, [toLeft, toRight]] : between;
  });
}

function comparison(left, right) {
  const pairs = [];
  let [i, j] = [0, 0];
  const lineUp = (toLeft, toRight) => {
    while (i < toLeft || j < toRight) {
      const [old, fresh] = [i < toLeft ? left.lines[i] : null, j < toRight ? right.lines[j] : null];
      const isSame = old !== null && fresh !== null && bare(old) === bare(fresh);
      pairs.push([old === null ? null : [isSame ? ' ' : '-', left.start + i, isSame ? right.start + j : 0, old],
        fresh === null ? null : [isSame ? ' ' : '+', 0, right.start + j, fresh]]);
      if (old !== null) i++;
      if (fresh !== null) j++;
    }
  };
  for (const [toLeft, toRight] of counterparts(left.lines, right.lines)) {
    lineUp(toLeft, toRight);
    lineUp(toLeft + 1, toRight + 1);
  }
  lineUp(left.lines.length, right.lines.length);
  return table(pairs, true);
}

// Any two copies of a clone group, whole.
function copyChooser(copies) {
  const differing = copies.findIndex((copy) => copy.lines.join() !== copies[0].lines.join());
  const menus = [0, Math.max(differing, 1)].map((first, side) => {
    const menu = html('select', {class: side ? 'added' : 'removed', 'aria-label': side ? 'Second copy' : 'First copy'},
        copies.map((copy) => html('option', {}, `${copy.path}:${copy.start}, ${copy.label}`)));
    menu.selectedIndex = first;
    return menu;
  });
  const section = html('section', {class: 'panel split'}, html('h3', {class: 'copies'}, menus), html('table'));
  const show = () => section.lastChild.replaceWith(comparison(...menus.map((menu) => copies[menu.selectedIndex])));
  for (const menu of menus) menu.onchange = show;
  show();
  return section;
}
