// The explorer. Its whole state is the address: each control changes that, and all that is shown is drawn from it.
(() => {
  'use strict';

  const SHAPE = ['metric', 'by', 'order', 'limit', 'top', 'per', 'of', 'ties', 'totals', 'fill', 'chart'];
  const CHARTS = {'': 'Auto', bar: 'Bar', line: 'Line', number: 'Number', table: 'Table'};
  const TESTS = {
    in: 'is', not_in: 'is not', contains: 'contains', at_least: '≥', at_most: '≤', above: '>', below: '<',
    is_null: 'has no value', is_not_null: 'has a value',
  };
  const INPUTS = {integer: 'number', decimal: 'number', double: 'number', date: 'date', time: 'time', timestamp: 'datetime-local'};
  const RETRY_MILLISECONDS = 3000;
  const TYPING_MILLISECONDS = 150;

  const part = name => document.getElementById('explorer-' + name);
  const dialog = part('dialog');
  let choices = {metrics: [], saved: [], columns: []};
  let loading = new AbortController();

  /** Text among the children stays text: nothing here is ever parsed as HTML. */
  function make(tag, properties, ...children) {
    const element = loadstar.make(tag, '', ...children.flat().filter(Boolean));
    for (const [name, value] of Object.entries(properties)) {
      if (name.includes('-')) element.setAttribute(name, value);
      else element[name] = value;
    }
    return element;
  }

  const button = (className, text, onclick, more) => make('button', {type: 'button', className, onclick, ...more}, text);
  const hint = text => make('p', {className: 'x-hint'}, text);
  const labelled = (text, control) => make('label', {className: 'x-field'}, make('span', {}, text), control);
  const words = name => name.replaceAll('_', ' ').replace(/^./, first => first.toUpperCase());

  // The state.

  const address = () => new URLSearchParams(location.hash.replace(/^[^?]*/, ''));
  const savedOf = state => choices.saved.find(query => query.name === state.get('query'));
  const isFilter = name => name.includes('.');
  const testOf = name => name.slice(0, name.indexOf('.'));
  const columnOf = name => name.slice(name.indexOf('.') + 1);
  const filtersOf = state => [...new Set(state.keys())].filter(isFilter);

  function put(state, name, values) {
    state.delete(name);
    values.forEach(value => state.append(name, value));
  }

  /** The address, with what it leaves to its saved question spelled out. */
  function spelledOut() {
    const state = address();
    const saved = savedOf(state);
    if (saved && !state.has('metric')) {
      SHAPE.filter(name => !state.has(name)).forEach(name => put(state, name, saved.shape[name]));
    }
    return state;
  }

  function go(state) {
    const hash = '#explore' + (state.size ? '?' + state : '');
    if (hash !== location.hash) history.pushState(null, '', hash);
    load();
  }

  function reshape(change) {
    const state = spelledOut();
    change(state);
    if (!state.has('metric')) state.delete('query');
    if (!state.has('top')) ['per', 'of', 'ties'].forEach(name => state.delete(name));
    go(state);
  }

  /** Leaves the shape to the saved question, so that a shared address follows the model. */
  function refilter(change) {
    const state = address();
    change(state);
    go(state);
  }

  function directed(key) {
    const [, name, direction] = /^(.*?)(?:\s+(asc|desc))?$/is.exec(key.trim());
    return {name, direction: direction?.toLowerCase()};
  }

  function drop(kind, name) {
    reshape(state => {
      for (const list of [kind, 'order', 'per', 'of']) {
        put(state, list, state.getAll(list).filter(key => directed(key).name !== name));
      }
      if (!state.has('by')) ['top', 'limit'].forEach(list => state.delete(list));
      state.delete('chart');
    });
  }

  function add(kind, name) {
    reshape(state => {
      state.append(kind, name);
      state.delete('chart');
    });
  }

  // The server.

  /** Once its signal is aborted it gives nothing, so an old reply never replaces a newer one. */
  async function ask(what, state, signal) {
    const response = await fetch(`api/${what}?${state}`, {signal}).catch(() => {
      throw {title: 'The server does not answer', message: 'Start loadstar serve again, then retry.'};
    });
    const body = await response.json();
    signal.throwIfAborted();
    if (!response.ok) throw body;
    return body;
  }

  async function load() {
    loading.abort();
    if (!/^#explore(\?|$)/.test(location.hash)) return;
    const {signal} = loading = new AbortController();
    const state = address();
    part('result').setAttribute('aria-busy', 'true');
    try {
      choices = await ask('choices', state, signal);
      drawControls();
      if (state.has('metric') || state.has('query')) drawAnswer(await ask('answer', state, signal));
      else drawStart();
    } catch (problem) {
      if (signal.aborted) return;
      drawProblem(problem);
      if (problem.passing) setTimeout(() => signal.aborted || load(), RETRY_MILLISECONDS);
    }
    part('result').setAttribute('aria-busy', 'false');
  }

  // The result.

  function drawNotice(...children) {
    part('notice').replaceChildren(...children.filter(Boolean));
    part('notice').hidden = false;
    part('answered').hidden = true;
  }

  function drawStart() {
    const starts = choices.metrics.slice(0, 8).map(({name}) => button('button', words(name), () => add('metric', name)));
    drawNotice(
      make('h3', {}, starts.length ? 'Start with a metric' : 'This model has no metrics yet'),
      hint(starts.length
        ? 'Then group and filter it. The address keeps all that you pick, so you can share it.'
        : 'Add one to loadstar.yaml, such as  metrics: {revenue: {fact: sale, value: sum(amount)}}  and reload.'),
      make('div', {className: 'x-chips'}, starts));
  }

  function drawProblem({title, message, passing}) {
    drawNotice(
      make('h3', {}, title ?? 'The answer could not be shown'),
      make('p', {className: passing ? '' : 'error'}, message),
      passing ? hint('This page tries again by itself.') : make('div', {className: 'x-chips'},
        button('button', 'Retry', load), button('button', 'Start over', () => go(new URLSearchParams()))));
  }

  function drawAnswer(answer) {
    part('notice').hidden = true;
    part('answered').hidden = false;
    const rows = answer.rows.length;
    part('chart').hidden = answer.chart === 'table' || !rows;
    if (!part('chart').hidden) loadstar.showAnswer(part('chart'), answer);
    loadstar.showAnswer(part('table'), {...answer, chart: 'table'});
    part('sql').textContent = answer.sql;
    // The answer may come from a later state of the star than the page did.
    document.querySelector('#standing ul').replaceChildren(...answer.cautions.map((caution) => loadstar.make('li', '', caution)));
    const wanted = address().get('chart') ?? answer.chart;
    part('status').textContent = rows && wanted !== answer.chart ? `A ${wanted} chart cannot show this answer.` : '';
  }

  // The controls.

  function select(label, options, value, change) {
    const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
    return make('select', {'aria-label': label, 'data-key': label, onchange: event => change(event.target.value)},
      all.map(([known, text]) => make('option', {value: known, selected: known === value}, text)));
  }

  function count(label, name, state, placeholder) {
    return make('input', {
      type: 'number', min: 1, step: 1, placeholder, value: state.get(name) ?? '', 'aria-label': label, 'data-key': label,
      onchange: ({target}) => target.reportValidity()
        && reshape(next => put(next, name, target.value ? [String(target.valueAsNumber)] : [])),
    });
  }

  function chip(content, name, remove) {
    return make('span', {className: 'x-chip'}, content, button('x-remove', '×', remove, {'aria-label': 'Remove ' + name}));
  }

  function group(title, ...children) {
    return make('div', {className: 'x-group', role: 'group', 'aria-label': title}, make('h3', {}, title), ...children);
  }

  function listGroup(title, chips, adding, disabled, open) {
    return group(title, make('div', {className: 'x-chips'}, chips,
      button('x-add', '+ Add', () => open(adding), {disabled, 'aria-label': adding, 'data-key': adding})));
  }

  function drawControls() {
    const state = spelledOut();
    const saved = savedOf(state);
    const asked = [state.getAll('metric').map(words).join(', '), state.getAll('by').join(', ')].filter(Boolean).join(' by ');
    const asSaved = saved && !address().has('metric');
    part('title').textContent = asSaved ? words(saved.name) : asked || 'New question';
    part('subtitle').textContent = asSaved ? saved.description ?? asked : '';

    const focused = part('layout').contains(document.activeElement) && document.activeElement;
    const key = focused && (focused.dataset.key ?? focused.closest('.x-group')?.querySelector('.x-add')?.dataset.key);
    const starts = [['', 'A new question'], ...choices.saved.map(({name}) => [name, words(name)])];
    part('controls').replaceChildren(
      group('Start from', select('Saved question', starts, state.get('query') ?? '',
        query => go(new URLSearchParams(query ? {query} : {})))),
      ...saved?.sql
        ? [group('Written in SQL', hint('This query cannot be regrouped or filtered here.'))]
        : [...listGroups(state, saved), ...state.has('by') ? rankGroups(state) : []]);
    part('kinds').replaceChildren(...state.has('metric') || saved ? chartKinds(state) : []);
    focus(key);
  }

  function focus(key) {
    [...part('layout').querySelectorAll('[data-key]')].find(control => control.dataset.key === key)?.focus();
  }

  function listGroups(state, saved) {
    const chips = kind => state.getAll(kind).map(name => chip(make('span', {}, name), name, () => drop(kind, name)));
    const unpicked = (kind, items) => items.filter(({name}) => !state.getAll(kind).includes(name));
    const columns = choices.columns.map(({name, type}) => ({
      name, type, group: name.includes('.') ? name.slice(0, name.lastIndexOf('.')) : 'the fact itself',
    }));
    const {metrics} = choices;
    const fixed = ['where', 'having'].flatMap(kind => (saved?.[kind] ?? []).map(condition =>
      make('span', {className: 'x-chip x-fixed', title: 'Part of the saved question'}, make('span', {}, `${kind} ${condition}`))));
    return [
      listGroup('Metrics', chips('metric'), 'Add a metric', !metrics.length,
        title => pick(title, unpicked('metric', metrics), name => add('metric', name))),
      listGroup('Group by', chips('by'), 'Add a grouping', !columns.length,
        title => pick(title, unpicked('by', columns), name => add('by', name))),
      listGroup('Filters', [...fixed, ...filtersOf(state).map(name => filterChip(name, state.getAll(name)))],
        'Add a filter', !columns.length, title => pick(title, columns, column => editFilter(column))),
    ];
  }

  function filterChip(name, values) {
    const shown = values.slice(0, 3).join(', ') + (values.length > 3 ? ` and ${values.length - 3} more` : '');
    const text = `${columnOf(name)} ${TESTS[testOf(name)] ?? testOf(name)} ${shown}`.trim();
    return chip(button('x-edit', text, () => editFilter(columnOf(name), testOf(name)), {title: 'Change this filter'}),
      text, () => refilter(state => state.delete(name)));
  }

  function rankGroups(state) {
    const by = state.getAll('by');
    const metrics = state.getAll('metric');
    const keys = (names, up, down) => names.flatMap(name => [[name + ' desc', `${name}, ${down}`], [name + ' asc', `${name}, ${up}`]]);
    const ranks = keys(metrics, 'lowest first', 'highest first');
    const spelled = (key, otherwise) => `${directed(key).name} ${directed(key).direction ?? otherwise}`;
    const order = state.getAll('order').map(key => spelled(key, 'asc'));
    const orders = [...order, ''].slice(0, Math.max(order.length, by.length)).map((key, index) => select(
      index ? `Order ${index + 1}` : 'Order',
      [['', index ? 'Then by the groupings' : 'By the groupings'], ...ranks, ...keys(by, 'ascending', 'descending')],
      key,
      value => reshape(next => put(next, 'order', Object.assign([...order], {[index]: value}).filter(Boolean)))));
    const per = [...new Set([...by, ...state.getAll('per')])].map(name => make('label', {className: 'x-check'},
      make('input', {
        type: 'checkbox', checked: state.getAll('per').includes(name), 'data-key': 'per ' + name,
        onchange: ({target}) => reshape(next => target.checked ? next.append('per', name) : next.delete('per', name)),
      }), 'in each ' + name));
    return [
      group('Order', orders, labelled('Limit', count('Limit', 'limit', state, 'All rows'))),
      group('Top of each group', labelled('Keep', count('Top', 'top', state, 'All rows')), state.has('top') && [
        select('Rank by', ranks, spelled(state.get('of') ?? metrics[0] ?? '', 'desc'), value => reshape(next => next.set('of', value))),
        ...per,
      ]),
    ];
  }

  function chartKinds(state) {
    // A query in SQL has no shape to spell out, and without its name nothing would be left of it.
    const auto = savedOf(state)?.sql ? refilter : reshape;
    return Object.entries(CHARTS).map(([kind, text]) =>
      button('', text, () => kind ? refilter(next => next.set('chart', kind)) : auto(next => next.delete('chart')),
        {'aria-pressed': (state.get('chart') ?? '') === kind, 'data-key': 'chart ' + kind}));
  }

  // The dialog, in which a name or a filter is picked.

  function open(title, submit, ...children) {
    dialog.setAttribute('aria-label', title);
    dialog.replaceChildren(make('form', {onsubmit: event => { event.preventDefault(); submit(); }},
      make('header', {}, make('h3', {}, title), button('x-remove', '×', () => dialog.close(), {'aria-label': 'Close'})),
      ...children));
    if (!dialog.open) dialog.showModal();
    (dialog.querySelector('input') ?? dialog.querySelector('select')).focus();
  }

  const searchBox = oninput => make('input', {type: 'search', placeholder: 'Search', 'aria-label': 'Search', autocomplete: 'off', oninput});
  const matches = (text, search) => text.toLowerCase().includes(search.trim().toLowerCase());

  function pick(title, items, picked) {
    const list = make('div', {className: 'x-list'});
    const draw = search => {
      const found = Map.groupBy(items.filter(({name}) => matches(name, search) || matches(words(name), search)), item => item.group);
      list.replaceChildren(...[...found].flatMap(([heading, members]) => [
        make('h4', {}, heading),
        ...members.map(({name, type, description}) => button('x-item', [
          make('span', {}, name), type && make('small', {}, type), description && make('small', {className: 'x-about'}, description),
        ], () => {
          dialog.close();
          picked(name);
        })),
      ]), found.size ? '' : hint('Nothing matches.'));
    };
    draw('');
    open(title, () => list.querySelector('button')?.click(), searchBox(event => draw(event.target.value)), list);
  }

  function editFilter(column, test) {
    const type = choices.columns.find(({name}) => name === column)?.type ?? 'text';
    const current = name => address().getAll(`${name}.${column}`);
    const ticked = new Set(current(test === 'not_in' ? test : 'in'));
    const field = name => make('input', {type: INPUTS[type] ?? 'text', step: 'any', value: current(name)[0] ?? ''});
    const typed = fields => ({
      body: Object.entries(fields).map(([name, label]) => labelled(label, Object.assign(field(name), {name}))),
      read: () => Object.fromEntries([...body.querySelectorAll('input')].map(input => [input.name, [valueOf(input)].filter(Boolean)])),
    });
    const listed = name => ({body: valueList(column, type, ticked), read: () => ({[name]: [...ticked]})});
    const bare = name => ({body: [], read: () => ({[name]: ['']})});
    const kinds = {
      ...INPUTS[type] && {range: ['is between', () => typed({at_least: 'From', at_most: 'To'})]},
      in: ['is any of', listed],
      not_in: ['is none of', listed],
      ...type === 'text' && {contains: ['contains', () => typed({contains: 'Text'})]},
      is_null: ['has no value (NULL)', bare],
      is_not_null: ['has a value', bare],
    };
    const body = make('div', {className: 'x-body'});
    let form;
    const show = kind => {
      form = kinds[kind][1](kind);
      body.replaceChildren(...form.body);
    };
    const first = test in kinds ? test : Object.keys(kinds)[0];
    show(first);
    const apply = () => {
      dialog.close();
      refilter(state => {
        if (test) (first === 'range' ? [test, 'at_least', 'at_most'] : [test]).forEach(name => state.delete(`${name}.${column}`));
        Object.entries(form.read()).forEach(([name, values]) => put(state, `${name}.${column}`, values));
      });
    };
    open('Filter ' + column, apply,
      select('Test', Object.entries(kinds).map(([kind, [text]]) => [kind, text]), first, show), body,
      make('footer', {}, button('button', 'Cancel', () => dialog.close()), make('button', {className: 'button primary'}, 'Apply')));
  }

  /** A browser leaves the seconds off a time when they are zero. */
  const valueOf = ({type, value}) => type.includes('time') ? value.replace(/(^|T)\d\d:\d\d$/, '$&:00') : value;

  /** The warehouse searches text. A value of another type that is past the list's end can be typed. */
  function valueList(column, type, ticked) {
    const list = make('div', {className: 'x-list'}, hint('Reading the values…'));
    const item = value => make('label', {className: 'x-item x-check'},
      make('input', {type: 'checkbox', checked: ticked.has(value), onchange: ({target}) => target.checked ? ticked.add(value) : ticked.delete(value)}),
      make('span', {}, value || '(empty text)'));
    let searching = new AbortController();
    async function search(text, delay) {
      searching.abort();
      const {signal} = searching = new AbortController();
      await new Promise(resolve => setTimeout(resolve, delay));
      const state = address();
      filtersOf(state).filter(name => columnOf(name) === column).forEach(name => state.delete(name));
      state.set('column', column);
      if (text && type === 'text') state.set('search', text);
      try {
        const {values, more} = await ask('values', state, signal);
        const found = type === 'text' ? values : [...values.filter(value => matches(value, text)), ...more && text ? [text] : []];
        const shown = [...new Set([...text ? [] : ticked, ...found])];
        list.replaceChildren(...shown.map(item),
          more ? hint('There are more. Type to find one.') : shown.length ? '' : hint('No value matches.'));
      } catch (problem) {
        if (!signal.aborted) list.replaceChildren(make('p', {className: 'error', role: 'alert'}, problem.message));
      }
    }
    search('', 0);
    return [searchBox(event => search(event.target.value, TYPING_MILLISECONDS)), list];
  }

  dialog.addEventListener('click', event => event.target === dialog && dialog.close());
  dialog.addEventListener('keydown', event => {
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    const stops = [...dialog.querySelectorAll('[type=search], .x-list button, .x-list input')];
    if (step && stops.includes(event.target)) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + step]?.focus();
    }
  });

  function copies(control, text) {
    const label = control.textContent;
    control.addEventListener('click', async () => {
      control.textContent = await navigator.clipboard.writeText(text()).then(() => 'Copied', () => 'Not allowed');
      setTimeout(() => { control.textContent = label; }, 1500);
    });
  }

  copies(part('share'), () => location.href);
  copies(part('copy'), () => part('sql').textContent);
  addEventListener('hashchange', () => {
    dialog.close();
    load();
  });
  load();
})();
