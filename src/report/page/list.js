// The list of findings, its filters, and the page around them.
const PAGE_SIZE = 50;
const TYPES = {
  'T1': 'equal but for layout and comments',
  'T2': 'also but for names and literals',
  'VST3': 'at least 90% alike',
  'ST3': 'at least 70% alike',
  'MT3': 'at least 50% alike',
  'WT3/4': 'the same job in other words',
};

function patchTools({patch, why_no_patch: why}) {
  const text = html('pre', {hidden: ''}, patch);
  const button = html('button', {}, 'Copy as a patch');
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(patch);
      button.textContent = 'Copied, for git apply';
    } catch {
      // The browser may keep its clipboard from a page.
      text.hidden = false;
      getSelection().selectAllChildren(text);
    }
  };
  return [html('p', {}, patch ? [button, ' '] : [],
      html('span', {class: 'dim'}, why ? `${patch ? 'It leaves some out' : 'There is no patch'}: ${why}.` : '')), text];
}

function entry(item, open) {
  const [first] = item.places;
  const tags = item.tag.split(', ').map((tag) => html('span', {class: `tag ${tag}`, title: TYPES[tag] ?? ''}, tag));
  const title = item.message.replace(new RegExp(`^${item.tag.split(',')[0]}: `), '');
  const link = html('a', {href: '#' + new URLSearchParams({id: item.id}), title: 'A link to this entry'}, first.lines ? 'link' : item.id);
  const details = html('details', {}, html('summary', {}, tags, html('strong', {}, title), ' ',
      html('span', {class: 'dim'}, `${first.path}:${first.start}`), ' ', link));
  const expand = () => {
    if (details.children.length > 1) return;
    const places = item.places.length > 1 ? item.places.map((at) => `${at.path}:${at.start}-${at.end}, ${at.label}`) : [];
    details.append(html('ul', {}, [...item.details, ...places].map((line) => html('li', {}, line))), ...patchTools(item),
        html('div', {class: 'panels'}, first.lines ? copyChooser(item.places) : item.panels.map(panel)));
  };
  details.addEventListener('toggle', expand);
  details.open = open;
  if (open) expand();
  return details;
}

const allTags = [...new Set(data.items.flatMap((item) => item.tag.split(', ')))].sort();
const search = html('input', {type: 'search', placeholder: 'Filter by words, a path or path:line', 'aria-label': 'Filter'});
const kinds = html('select', {'aria-label': 'Kind'}, html('option', {value: ''}, 'All kinds'), allTags.map((tag) => html('option', {}, tag)));
const count = html('span', {class: 'dim', role: 'status'});
const map = html('div');
const list = html('main');
const more = html('button', {hidden: ''}, 'Show more');
const texts = data.items.map((item) =>
  [item.id, item.tag, item.message, ...item.details, ...item.places.flatMap((at) => [at.path, at.label])].join('\n').toLowerCase());
let matching = [];

function hasWord(item, text, word) {
  const [, path, line] = word.match(/^(.+?):(\d+)(?:[-:]\d*)*$/) ?? [];
  const holds = (at) => at.path.toLowerCase().includes(path) && at.start <= line && line <= at.end;
  return path ? item.places.some(holds) : text.includes(word.replace(/:$/, ''));
}

function showMore() {
  const shown = list.children.length;
  const entries = matching.slice(shown, shown + PAGE_SIZE).map((item, i) => entry(item, shown + i < 3));
  list.append(...entries);
  more.hidden = list.children.length === matching.length;
  if (shown > 0) entries[0].querySelector('summary').focus();
}

function show() {
  const {filter = '', kind = '', folder = '', own = '', id = ''} = chosen();
  const words = filter.toLowerCase().split(/\s+/).map((word) => word.replace(/^\.\//, '')).filter(Boolean);
  const inFolder = (at) => at.path.startsWith(folder) && !(own && at.path.includes('/', folder.length));
  matching = data.items.filter((item, i) => (!id || item.id === id) && (!kind || item.tag.split(', ').includes(kind)) &&
      words.every((word) => hasWord(item, texts[i], word)) && item.places.some(inFolder));
  search.value = filter;
  kinds.value = kind;
  count.replaceChildren(id && matching.length === 0 ? 'This report has no entry of that id. ' : `${matching.length} of ${data.items.length} `,
      matching.length < data.items.length ? html('a', {href: '#'}, 'Show all') : '');
  map.replaceChildren(data.folders?.length > 1 && data.items.length > 0 && !id ? folderMap(folder, own) : '');
  list.replaceChildren();
  showMore();
}

// One search is one step of the browser's history, however many keys it takes.
let isTyping = false;
search.oninput = () => {
  history[isTyping ? 'replaceState' : 'pushState'](null, '', linkTo({filter: search.value}));
  isTyping = true;
  show();
};
search.onblur = () => isTyping = false;
kinds.onchange = () => location.hash = linkTo({kind: kinds.value});
more.onclick = showMore;
onhashchange = () => {
  isTyping = false;
  show();
};
narrow.onchange = show;

document.title = `${data.title}: ${data.origin.split(',')[0]}`;
document.body.append(html('h1', {}, data.title), html('p', {}, data.origin), html('p', {class: 'dim'}, data.summary), map);
if (data.timeline) document.body.append(replayCharts());
if (data.items.length > 0) {
  const types = Object.keys(TYPES).filter((type) => allTags.includes(type));
  document.body.append(html('div', {class: 'filters'}, search, kinds, count),
      html('p', {class: 'legend dim'}, types.map((type) => html('span', {}, html('strong', {}, type), ` ${TYPES[type]}`))), list, more);
}
if (data.skipped.length > 0) {
  document.body.append(html('details', {}, html('summary', {}, `Skipped (${data.skipped.length})`),
      html('ul', {}, data.skipped.map(({path, reason}) => html('li', {}, `${path}: ${reason}`)))));
}
show();
