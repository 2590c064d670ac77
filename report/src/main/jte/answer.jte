@param java.util.Map<String, Object> answer
<div data-answer><script type="application/json">$unsafe{AnswerJson.write(answer)}</script></div>
