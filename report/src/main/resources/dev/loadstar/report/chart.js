// loadstar.chart(answer) draws bars or lines. ECharts is given positions and functions, and never a user's text as a
// name, a template or markup.
'use strict';
(() => {
  const { make, cellText } = loadstar;
  const COLOURS = 8;
  const MOST_GROUPED = 6;
  const MOST_BARS = 30;
  const DATE = /^\d{4}-\d\d-\d\d/;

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

  const largest = (answer, metric, rows = answer.rows.map((row, index) => index)) =>
    rows.reduce((most, row) => Math.max(most, Math.abs(answer.rows[row][metric])), 0);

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

  const arrange = (answer) => {
    const indexes = answer.columns.map((column, index) => index);
    const metrics = indexes.filter((i) => answer.columns[i].metric && answer.columns[i].number);
    const { axis, split } = roles(answer, indexes.filter((i) => !answer.columns[i].metric));
    const line = answer.chart === 'line';
    const notes = [];
    let places = distinct(answer, axis);
    // SQL may give a group twice. Then each row is a place, so that none hides another.
    const repeats = distinct(answer, [...axis, ...split]).length < answer.rows.length;
    if (repeats) {
      places = places.flatMap((place) => place.rows.map((row) => ({ ...place, rows: [row] })));
    }
    const known = places.filter((place) => place.value !== null);
    const dated = line && axis.length === 1 && !repeats && known.length > 1 && known.every((place) => DATE.test(place.value));
    const numbered = line && axis.length === 1 && answer.columns[axis[0]].number;
    if ((dated || numbered) && known.length > 0) {
      if (known.length < places.length) notes.push(`rows with no ${answer.columns[axis[0]].label.toLowerCase()} are only in the table`);
      known.forEach((place) => (place.at = dated ? Date.parse(`${place.value.slice(0, 10)}T${place.value.slice(11, 23) || '00:00'}Z`) : Number(place.value)));
      places = known.sort((a, b) => a.at - b.at);
    }
    // Time runs from left to right, but a ranking of days is a list like any other.
    const rising = known.every(({ value }, i) => i === 0 || known[i - 1].value.localeCompare(value, 'en', { numeric: true }) <= 0);
    const upright = line || (rising && axis.every((column) => answer.columns[column].ordered));
    if (!upright && places.length > MOST_BARS) {
      notes.push(`the chart has the first ${MOST_BARS} of ${places.length.toLocaleString('en')} groups`);
      places = places.slice(0, MOST_BARS);
    }
    let parts = distinct(answer, split);
    if (parts.length > COLOURS) {
      notes.push(`the chart has the ${COLOURS} highest of ${parts.length.toLocaleString('en')} lines`);
      parts = parts.sort((a, b) => largest(answer, metrics[0], b.rows) - largest(answer, metrics[0], a.rows)).slice(0, COLOURS);
    }
    const panels = panelsOf(answer, metrics, parts.length > 1).map((shown) => ({
      column: answer.columns[shown[0]],
      series: shown.flatMap((metric) => parts.map((part) => {
        const own = new Set(part.rows);
        const rows = places.map((place) => place.rows.find((row) => own.has(row)));
        return {
          label: parts.length > 1 ? part.label : answer.columns[metric].label,
          values: rows.map((row) => (answer.rows[row]?.[metric] == null ? null : Number(answer.rows[row][metric]))),
          texts: rows.map((row) => answer.cells[row]?.[metric] ?? '–'),
        };
      })),
    }));
    return { line, upright, dated, places, panels, notes, along: axis.map((column) => answer.columns[column]) };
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
    const rule = { lineStyle: { color: token('strong-line') } };
    const placeAxis = plan.dated
      ? {
          type: 'time', axisLine: rule, axisTick: { show: false }, splitNumber: Math.max(2, Math.floor(width / 110)),
          minInterval: plan.places.every((place) => place.value.length === 10) ? 86_400_000 : 0,
          axisLabel: { ...font, hideOverlap: true, padding: [0, 6], formatter: { year: '{yyyy}', month: '{MMM} {yyyy}', day: '{d} {MMM}' } },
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
        ? { left: 6, right: plan.line ? 24 : 8, top: 12, bottom: 2, containLabel: true }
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
        data: plan.dated ? series.values.map((value, i) => [plan.places[i].at, value]) : series.values,
        emphasis: { disabled: !plan.line },
        ...(plan.line
          ? {
              symbol: 'circle', symbolSize: 5, connectNulls: true, lineStyle: { width: plan.places.length > 120 ? 1.25 : 2 },
              showSymbol: series.values.filter((value) => value !== null).length <= 40,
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
