// loadstar.chart(answer) draws bars or lines. ECharts is given positions and functions, and never a user's text as a
// name, a template or markup.
'use strict';
(() => {
  const { make, cellText } = loadstar;
  const COLOURS = 8;
  const MOST_GROUPED = 6;
  const MOST_BARS = 30;

  /** The distinct values of some columns, in the order of the rows, each with the rows that have it. */
  const distinct = (answer, columns) => {
    const found = new Map();
    answer.rows.forEach((row, index) => {
      const key = JSON.stringify(columns.map((column) => row[column]));
      if (!found.has(key)) {
        const label = columns.map((column) => cellText(answer.columns[column], answer.cells[index][column])).join(' · ');
        found.set(key, { label, value: row[columns[0]], rows: [] });
      }
      found.get(key).rows.push(index);
    });
    return [...found.values()];
  };

  const largest = (answer, metric) => answer.rows.reduce((most, row) => Math.max(most, Math.abs(row[metric])), 0);

  /** Which columns run along the axis, and which tell the series apart. */
  const roles = (answer, groups) => {
    const line = answer.chart === 'line';
    const ordered = groups.filter((column) => answer.columns[column].ordered);
    const along = ordered.at(-1) ?? groups[0];
    const rest = groups.filter((column) => column !== along);
    const series = distinct(answer, rest).length;
    const dense = answer.rows.length * 2 > series * distinct(answer, [along]).length;
    const apart = line ? series <= COLOURS || ordered.length < groups.length : series <= MOST_GROUPED && dense;
    return apart ? { axis: [along], split: rest } : { axis: groups, split: [] };
  };

  /** Metrics share a scale only if they have one unit and are of a size; else each has a panel of its own. */
  const panelsOf = (answer, metrics, split) => {
    const units = new Set(metrics.map((metric) => answer.columns[metric].unit));
    const sizes = metrics.map((metric) => largest(answer, metric));
    const alike = units.size === 1 && Math.max(...sizes) <= 12 * Math.min(...sizes) && metrics.length <= 4;
    return alike && !split ? [metrics] : metrics.map((metric) => [metric]);
  };

  /** Every period from the first to the last, in order. Bars of very many series are a list instead. */
  const overTime = (answer, notes) => {
    const { timeline } = answer;
    if (!timeline || (answer.chart !== 'line' && distinct(answer, timeline.split).length > COLOURS)) return null;
    const placed = new Set(timeline.places.flatMap((place) => place.rows));
    if (placed.size < answer.rows.length) {
      notes.push(`rows with no ${answer.columns[timeline.columns.at(-1)].label.toLowerCase()} are only in the table`);
    }
    const parts = distinct(answer, timeline.split)
      .map((part) => ({ ...part, rows: part.rows.filter((row) => placed.has(row)) }))
      .filter((part) => part.rows.length > 0);
    return { axis: timeline.columns, places: timeline.places, parts, upright: true, timeline };
  };

  /** The groups that the answer has: in its order, or along a line of numbers in theirs. */
  const overGroups = (answer, groups, notes) => {
    const { axis, split } = roles(answer, groups);
    const line = answer.chart === 'line';
    let places = distinct(answer, axis);
    // SQL may give a group twice. Then each row is a place, so that none hides another.
    if (distinct(answer, [...axis, ...split]).length < answer.rows.length) {
      places = places.flatMap((place) => place.rows.map((row) => ({ ...place, rows: [row] })));
    }
    const known = places.filter((place) => place.value !== null);
    const numbered = axis.length === 1 && answer.columns[axis[0]].number;
    if (line && numbered && known.length > 0) {
      if (known.length < places.length) notes.push(`rows with no ${answer.columns[axis[0]].label.toLowerCase()} are only in the table`);
      places = known.sort((a, b) => a.value - b.value);
    }
    const upright = line || (numbered && groups.length === 1 && answer.columns[axis[0]].ordered && !answer.ranking);
    if (!upright && places.length > MOST_BARS) {
      notes.push(`the chart has the first ${MOST_BARS} of ${places.length.toLocaleString('en')} groups`);
      places = places.slice(0, MOST_BARS);
    }
    return { axis, places, parts: distinct(answer, split), upright };
  };

  /** A value for each place. A period with no rows is zero for a sum or a count, unless the query may have left rows out. */
  const course = (answer, { places, timeline }, part, metric) => {
    const own = new Set(part.rows);
    const rows = places.map((place) => place.rows.find((row) => own.has(row)));
    const first = rows.findIndex((row) => row !== undefined);
    const last = rows.findLastIndex((row) => row !== undefined);
    const { zero, nullIsZero } = answer.columns[metric];
    const points = rows.map((row, i) => {
      const value = answer.rows[row]?.[metric];
      if (value != null) return [Number(value), answer.cells[row][metric]];
      const empty = row === undefined ? places[i].whole && (!timeline.splitByTime || (first < i && i < last)) : nullIsZero;
      return timeline && zero && empty ? [0, zero] : [null, '–'];
    });
    return { values: points.map(([value]) => value), texts: points.map(([, text]) => text) };
  };

  const arrange = (answer) => {
    const indexes = answer.columns.map((column, index) => index);
    const metrics = indexes.filter((i) => answer.columns[i].metric && answer.columns[i].number);
    const line = answer.chart === 'line';
    const notes = [];
    const layout = overTime(answer, notes) ?? overGroups(answer, indexes.filter((i) => !answer.columns[i].metric), notes);
    const { axis, places, upright, timeline } = layout;
    let { parts } = layout;
    if (parts.length > COLOURS) {
      notes.push(`the chart has the ${COLOURS} highest of ${parts.length.toLocaleString('en')} lines`);
      const total = ({ rows }) => rows.reduce((sum, row) => sum + Math.abs(answer.rows[row][metrics[0]]), 0);
      parts = parts.sort((a, b) => total(b) - total(a)).slice(0, COLOURS);
    }
    const panels = panelsOf(answer, metrics, parts.length > 1).map((shown) => ({
      column: answer.columns[shown[0]],
      series: shown.flatMap((metric) => parts.map((part) => ({
        label: parts.length > 1 ? part.label : answer.columns[metric].label,
        ...course(answer, layout, part, metric),
      }))),
    }));
    if (places.some((place) => place.whole === false && place.rows.length === 0)) {
      notes.push('a gap is a period that the query may have left out');
    }
    // Places that are not evenly spaced need a true scale, and dates get better labels from one.
    const scaled = Boolean(timeline) && (!timeline.even || (line && timeline.dates && places.length > 1));
    return { line, upright, scaled, dated: scaled && timeline.dates, places, panels, notes, along: axis.map((column) => answer.columns[column]) };
  };

  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
  const tick = (column) => (value) =>
    (value < 0 ? '-' : '') + column.prefix + compact.format(Math.abs(value) * (column.percent ? 100 : 1)) + column.suffix;

  const swatch = (index) => make('i', `series-${index}`);

  const tooltip = (plan, panel, index) =>
    make('div', 'tip',
      make('strong', '', (plan.along[0].number && plan.along.length === 1 ? `${plan.along[0].label} ` : '') + plan.places[index].label),
      ...panel.series.map((series, i) => make('p', '', swatch(i), make('span', '', series.label), make('b', '', series.texts[index]))));

  const options = (plan, panel, width) => {
    const style = getComputedStyle(document.documentElement);
    const token = (name) => style.getPropertyValue(`--${name}`).trim();
    const font = { color: token('muted'), fontFamily: token('font'), fontSize: 12 };
    const measure = (words) => echarts.format.getTextRect(words, `12px ${font.fontFamily}`).width;
    const widest = (texts) => Math.max(0, ...texts.map(measure));
    const names = plan.places.map((place) => place.label.replace(/\s+/g, ' '));
    const namesWidth = Math.min(widest(names) + 4, width * 0.36);
    const values = panel.series.flatMap((series) => series.values);
    const labelsWidth = plan.upright ? 0 : widest(panel.series.flatMap((series) => series.texts)) + 10;
    // A line's first and last names are centred on its ends.
    const overhang = plan.line && !plan.dated ? namesWidth / 2 : 0;
    const rule = { lineStyle: { color: token('strong-line') } };
    const placeAxis = plan.dated
      ? {
          type: 'time', axisLine: rule, axisTick: { show: false }, splitNumber: Math.max(2, Math.floor(width / 110)),
          minInterval: plan.places.every((place) => place.label.length === 10) ? 86_400_000 : 0,
          axisLabel: { ...font, hideOverlap: true, padding: [0, 6], formatter: { year: '{yyyy}', month: '{MMM} {yyyy}', day: '{d} {MMM}' } },
        }
      : plan.scaled
      ? {
          type: 'value', min: 'dataMin', max: 'dataMax', splitNumber: 1, interval: plan.places.at(-1).at - plan.places[0].at,
          axisLine: rule, axisTick: { show: false }, splitLine: { show: false },
          axisLabel: { ...font, formatter: (at) => plan.places.find((place) => place.at === at)?.label ?? '' },
        }
      : {
          type: 'category', boundaryGap: !plan.line || plan.places.length < 2, data: names.map((name, index) => index), inverse: !plan.upright, axisLine: rule, axisTick: { show: false },
          axisLabel: {
            ...font, formatter: (index) => names[index],
            ...(plan.upright ? { hideOverlap: true } : { color: token('text'), interval: 0, width: namesWidth, overflow: 'truncate', ellipsis: '…' }),
          },
        };
    const valueAxis = {
      type: 'value', show: plan.upright, splitNumber: 4, splitLine: { lineStyle: { color: token('line') } },
      minInterval: values.every((value) => Number.isInteger(value ?? 0)) ? 1 : 0,
      axisLabel: { ...font, formatter: tick(panel.column) },
      ...(plan.upright ? {} : { min: ({ min }) => Math.min(0, min), max: ({ max }) => Math.max(0, max) }),
    };
    return {
      animation: false,
      useUTC: true,
      color: Array.from({ length: COLOURS }, (unused, i) => token(`series-${i}`)),
      grid: plan.upright
        ? { left: Math.max(6, overhang - 14), right: plan.line ? Math.max(24, overhang) : 8, top: 12, bottom: 2, containLabel: true }
        : { left: namesWidth + 10, right: labelsWidth, top: 0, bottom: 0 },
      xAxis: plan.upright ? placeAxis : valueAxis,
      yAxis: plan.upright ? valueAxis : placeAxis,
      tooltip: {
        trigger: 'axis', confine: true, padding: 0, backgroundColor: token('surface'), borderColor: token('line'), transitionDuration: 0,
        axisPointer: { type: plan.line ? 'line' : 'shadow', ...rule, shadowStyle: { color: 'rgba(128, 140, 165, 0.1)' } },
        formatter: ([point]) => tooltip(plan, panel, point.dataIndex),
      },
      series: panel.series.map((series) => ({
        type: plan.line ? 'line' : 'bar',
        data: plan.scaled ? series.values.map((value, i) => [plan.places[i].at, value]) : series.values,
        emphasis: { disabled: !plan.line },
        ...(plan.line
          ? {
              symbol: 'circle', showAllSymbol: true, lineStyle: { width: plan.places.length > 120 ? 1.25 : 2 },
              // A value between two gaps has no line, so it needs its dot however many there are.
              symbolSize: (value, { dataIndex: i }) =>
                (plan.places.length <= 40 || (series.values[i - 1] == null && series.values[i + 1] == null) ? 5 : 0),
              areaStyle: panel.series.length === 1 ? { opacity: 0.08 } : undefined,
            }
          : {
              barMaxWidth: plan.upright ? 36 : 22, barGap: '12%', barCategoryGap: '28%', itemStyle: { borderRadius: 3 },
              label: { ...font, show: !plan.upright, position: 'right', formatter: ({ dataIndex }) => series.texts[dataIndex] },
            }),
      })),
    };
  };

  loadstar.chart = (answer) => {
    const plan = arrange(answer);
    const several = plan.panels.length > 1;
    const plots = plan.panels.map((panel) => {
      const plot = make('div', 'plot');
      const height = plan.upright ? (several ? 180 : 240) : plan.places.length * Math.max(28, 16 * panel.series.length + 12);
      // It may grow to match the card beside it.
      Object.assign(plot.style, { minHeight: `${height}px`, maxHeight: `${height * 1.8}px` });
      plot.role = 'img';
      plot.ariaLabel = `${panel.column.label} by ${plan.along.map((column) => column.label).join(' and ')}. The table has the values.`;
      return plot;
    });
    // A chart is drawn once it has a size, which on a page that is hidden it has not.
    const draw = () =>
      plots.forEach((plot, i) => {
        if (plot.clientWidth > 0) {
          const chart = echarts.getInstanceByDom(plot) ?? echarts.init(plot);
          chart.resize();
          chart.setOption(options(plan, plan.panels[i], plot.clientWidth), true);
        }
      });
    const { series } = plan.panels[0];
    const legend = series.length > 1 ? [make('ul', 'legend', ...series.map(({ label }, i) => make('li', '', swatch(i), label)))] : [];
    const titled = several || new Set(series.map(({ label }) => label)).size === 1 || !series.some(({ label }) => label === plan.panels[0].column.label);
    const element = make('div', 'chart', ...legend,
      make('div', `panels ${plan.upright ? 'upright' : ''}`, ...plots.map((plot, i) => make('div', '', titled ? make('h3', '', plan.panels[i].column.label) : '', plot))));
    const watcher = new ResizeObserver(draw);
    plots.forEach((plot) => watcher.observe(plot));
    addEventListener('loadstar:theme', draw);
    const dispose = () => {
      watcher.disconnect();
      removeEventListener('loadstar:theme', draw);
      plots.forEach((plot) => echarts.getInstanceByDom(plot)?.dispose());
    };
    return { element, notes: plan.notes, dispose };
  };
})();
