// A diagnosis: the verdict, then the steps that led to it.

const STEP_TONES = { ok: "new", failed: "bad", "not tested": "gone" };
const VERDICTS = { ok: ["new", "No fault found"], inconclusive: ["warn", "Inconclusive"] };

function diagnosisSteps({ cause, summary, next_step, steps }) {
  const [tone, verdict] = VERDICTS[cause] ?? ["bad", ["Fault: ", element("code", foreign(cause))]];
  const row = ({ step, outcome, evidence }) => {
    const tag = element("span.tag", outcome);
    return element(`li.${STEP_TONES[outcome]}`, tag, element("b", foreign(step)), foreign(evidence));
  };
  return [
    element(
      `section.card.verdict.${tone}`,
      element("h3", verdict),
      element("p", foreign(summary)),
      next_step && element("p", element("b", "Next: "), foreign(next_step)),
    ),
    element("ol.steps", steps.map(row)),
  ];
}
