@import dev.loadstar.tools.chart.ChartData
@param java.util.Map<String, Object> answer
<div data-answer><script type="application/json">$unsafe{ChartData.write(answer)}</script></div>
