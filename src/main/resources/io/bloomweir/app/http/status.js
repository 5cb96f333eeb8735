// Everything that reaches the page goes in as a text node. The content security policy forbids the other ways.

import { clockTime, drawChart } from './chart.js';

const REFRESH_MILLIS = 2000;
const TIMEOUT_MILLIS = 10_000;
const OUTCOMES = { fresh: 'new', duplicate: 'duplicate', blocked: 'blocked', unidentified: 'unidentified' };
const VERDICTS = {
  duplicate: ['Seen', 'A record with this identity is held back as a duplicate.'],
  new: ['Not seen', 'A record with this identity would be forwarded.'],
  blocked: ['Blocked', 'It is on the blocklist.'],
  unidentified: ['No identity', 'It is empty, or not in a form that the normaliser reads. Such a record is never a duplicate.'],
};

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 }).format;
const percent = new Intl.NumberFormat('en', { style: 'percent' }).format;
const brief = new Intl.NumberFormat('en', { maximumSignificantDigits: 3, maximumFractionDigits: 0, roundingPriority: 'morePrecision' }).format;
const chance = rate => rate === 0 ? '0' : rate < 1e-30 ? 'under 1e-30' : rate.toExponential(1).replace('.0e', 'e');
const total = (rows, field) => rows.reduce((sum, row) => sum + row[field], 0);
const byId = id => document.getElementById(id);

function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return `${brief(count / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

/** Leaves equal content alone, so that a selection survives a refresh and a screen reader stays quiet. */
function show(id, ...children) {
  const current = byId(id);
  const next = current.cloneNode();
  next.append(...children);
  if (!next.isEqualNode(current)) {
    current.replaceChildren(...next.childNodes);
  }
}

function showFigure(id, figure, note) {
  show(id, figure);
  show(`${id}-note`, note);
}

function showState(state) {
  show('state', state);
  byId('state').className = `pill ${state}`;
  document.querySelector('main').classList.toggle('stale', state === 'unreachable');
}

let rates = [];
let pointerX;

function ratesOf(history) {
  return history.slice(1).map(({ time, counts }, index) => {
    const before = history[index];
    const seconds = Math.max(time - before.time, 1) / 1000;
    return { time, values: Object.keys(OUTCOMES).map(outcome => (counts[outcome] - before.counts[outcome]) / seconds) };
  });
}

function showChart() {
  const pointed = drawChart(byId('chart'), Object.keys(OUTCOMES), rates, pointerX);
  const readout = pointed?.values.map((value, index) => `${brief(value)} ${Object.values(OUTCOMES)[index]}`);
  show('chart-readout', pointed ? `${clockTime(pointed.time)} · ${readout.join(' · ')}` : 'on this instance');
}

function showOutcomes({ counts }) {
  const outcomes = Object.keys(OUTCOMES);
  const all = outcomes.reduce((sum, outcome) => sum + counts[outcome], 0);
  outcomes.forEach((outcome, index) => showFigure(
    outcome,
    whole(counts[outcome]),
    `${percent(counts[outcome] / (all || 1))} · ${brief(rates.at(-1)?.values[index] ?? 0)} a second`));
}

function showVitals({ status, maxMemoryBytes, falseDropRate }) {
  const { partitions, lags, counts } = status;
  const memory = total(partitions, 'memoryBytes');
  showFigure('lag', whole(total(lags, 'records')), `records to read${counts.late ? ` · ${whole(counts.late)} came late` : ''}`);
  showFigure('memory', bytes(memory), `${percent(memory / maxMemoryBytes)} of the ${bytes(maxMemoryBytes)} cap`);
  showFigure(
    'rate',
    chance(Math.max(0, ...partitions.map(partition => partition.estimatedFalseDropRate))),
    `estimated · limit ${chance(falseDropRate)}`);
}

function partitionRow({ partition, role, restoreProgress, items, capacity, memoryBytes, stages, slices }) {
  const fill = Math.min(1, items / (capacity || 1));
  const bar = element('div', '');
  bar.style.width = `${fill * 100}%`;
  return element('tr', role.toLowerCase(),
    element('td', '', partition),
    element('td', '', element('span', 'pill', role === 'RESTORING' ? `restoring ${percent(restoreProgress)}` : role.toLowerCase())),
    element('td', '', element('div', 'gauge', element('div', 'track', bar), percent(fill))),
    element('td', 'number', whole(items)),
    element('td', 'number', bytes(memoryBytes)),
    element('td', 'number optional', stages),
    element('td', 'number optional', slices));
}

function instanceItem({ host, port, self, active, standby }) {
  const held = Object.entries({ active, standby })
    .filter(([, partitions]) => partitions.length)
    .map(([role, partitions]) => `${role} ${partitions.join(', ')}`);
  return element('li', '', `${host}:${port}${self ? ' (this one)' : ''}`, element('p', 'note', held.join(' · ') || 'no partitions'));
}

function showSettings({ settings, status }) {
  const rows = Object.entries(settings);
  if (status.blocklistAgeSeconds !== undefined) {
    const failures = status.counts.blocklistReloadFailures;
    rows.push(['blocklist age', `${brief(status.blocklistAgeSeconds / 3600)} h${failures ? `; failed reloads: ${failures}` : ''}`]);
  }
  show('settings', ...rows.flatMap(([name, value]) => [element('dt', '', name), element('dd', '', value)]));
}

function prepareLookup({ identityParts, lookups }) {
  show('parts', ...identityParts.map(part =>
    element('label', '', part, Object.assign(element('input', ''), { name: 'item', spellcheck: false, autocapitalize: 'none' }))));
  byId('token-field').hidden = lookups !== 'token';
  byId('lookup-fields').disabled = lookups === 'off';
  if (lookups === 'off') {
    show('answer', 'Look-ups are off: this instance listens beyond loopback, and BLOOMWEIR_HTTP_TOKEN is not set.');
  }
}

function render(data) {
  const { application, status, partitions, instances, history } = data;
  rates = ratesOf(history);
  document.title = `${application} · Bloomweir`;
  show('application', application);
  showState(status.health.toLowerCase());
  showOutcomes(status);
  showChart();
  showVitals(data);
  show('partitions-note', `${status.partitions.length} of ${partitions} on this instance`);
  show('partitions', ...status.partitions.map(partitionRow));
  show('instances', ...instances.map(instanceItem));
  showSettings(data);
  prepareLookup(data);
}

async function refresh() {
  setTimeout(refresh, REFRESH_MILLIS);
  const response = await fetch('status.json', { signal: AbortSignal.timeout(REFRESH_MILLIS * 2) }).catch(() => undefined);
  if (response?.ok) {
    render(await response.json());
  } else {
    showState(response?.status === 503 ? 'starting' : 'unreachable');
  }
}

let latestLookup;

async function lookUp(event) {
  event.preventDefault();
  const form = latestLookup = new URLSearchParams(new FormData(event.target));
  const token = byId('token').value;
  const { outcome, partition, error } = await fetch('contains', {
    method: 'POST',
    body: form,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(TIMEOUT_MILLIS),
  }).then(response => response.json()).catch(() => ({ error: 'the instance did not answer' }));
  if (form !== latestLookup) {
    return;
  }
  const [verdict, meaning] = VERDICTS[outcome] ?? ['No answer', `${error[0].toUpperCase()}${error.slice(1)}.`];
  byId('answer').className = outcome ?? 'failed';
  show('answer',
    element('strong', '', partition === undefined || outcome === 'blocked' ? verdict : `${verdict} in partition ${partition}`),
    ...form.getAll('item').map(item => element('code', '', item)),
    meaning);
}

function pointAt(x) {
  pointerX = x;
  showChart();
}

byId('lookup').addEventListener('submit', lookUp);
byId('chart').addEventListener('pointermove', event => pointAt(event.clientX - byId('chart').getBoundingClientRect().left));
byId('chart').addEventListener('pointerleave', () => pointAt(undefined));
new ResizeObserver(showChart).observe(byId('chart'));
refresh();
