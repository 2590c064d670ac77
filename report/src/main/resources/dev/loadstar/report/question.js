// The explorer's question. Its whole state is the address: each edit changes that, and announces loadstar:question.
'use strict';
loadstar.question = (() => {
  const SHAPE = ['metric', 'by', 'order', 'limit', 'top', 'per', 'of', 'ties', 'totals', 'fill', 'chart'];

  /** What can be picked, as the server last said. */
  const choices = {metrics: [], saved: [], columns: []};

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

  const metricsOf = state => state.getAll('metric').filter(Boolean);
  const isAsked = state => state.has('metric') ? metricsOf(state).length > 0 : state.has('query');

  function go(state) {
    const hash = '#explore' + (state.size ? '?' + state : '');
    if (hash !== location.hash) history.pushState(null, '', hash);
    dispatchEvent(new Event('loadstar:question'));
  }

  function reshape(change) {
    const state = spelledOut();
    change(state);
    // Between two metrics, an empty one keeps the saved question's conditions without bringing back its metric.
    const metrics = metricsOf(state);
    put(state, 'metric', metrics.length || !state.has('query') ? metrics : ['']);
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

  /** A saved question may have a metric or a grouping of its own, as name=expression. */
  const nameOf = entry => entry.replace(/^(\w+)\s*=.*/s, '$1');

  /** A ranking by a metric that has gone passes to the first one, so that a top ten stays a top ten. */
  function passRanking(state, hasGone) {
    const metrics = metricsOf(state);
    for (const list of metrics.length ? ['order', 'of'] : []) {
      const keys = state.getAll(list).map(directed).map(key => hasGone(key.name) ? {...key, name: metrics[0]} : key);
      const distinct = keys.filter((key, index) => keys.findIndex(({name}) => name === key.name) === index);
      put(state, list, distinct.map(({name, direction}) => direction ? `${name} ${direction}` : name));
    }
  }

  function drop(kind, name) {
    reshape(state => {
      for (const list of kind === 'by' ? ['by', 'order', 'per', 'fill'] : ['metric']) {
        put(state, list, state.getAll(list).filter(key => key !== name && directed(key).name !== nameOf(name)));
      }
      if (kind === 'by') state.delete('chart');
      else passRanking(state, key => key === nameOf(name));
      if (!state.has('by')) ['top', 'totals', 'fill'].forEach(list => state.delete(list));
    });
  }

  function add(kind, name) {
    reshape(state => {
      const isFirst = kind === 'metric' && !metricsOf(state).length;
      put(state, kind, [...new Set([...state.getAll(kind), name])]);
      if (kind === 'by') state.delete('chart');
      if (isFirst) passRanking(state, key => !state.getAll('by').map(nameOf).includes(key));
    });
  }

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

  return {
    choices, address, savedOf, spelledOut, metricsOf, isAsked, filtersOf, testOf, columnOf, directed,
    put, go, reshape, refilter, add, drop, ask,
  };
})();
