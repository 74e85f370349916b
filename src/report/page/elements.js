'use strict';
// The scripts show the report in #data. The repository's text only ever becomes text nodes.
const data = JSON.parse(document.getElementById('data').textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

// All that the reader has chosen stands in the address, so it can be shared, and Back works.
const chosen = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const linkTo = (changes) =>
  '#' + new URLSearchParams(Object.entries({...chosen(), id: '', ...changes}).filter(([, value]) => value));
