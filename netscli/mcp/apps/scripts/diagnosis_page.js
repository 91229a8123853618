// The page of diagnose_connection.

mountFrame({
  doing: ({ target }) => `Diagnosing ${target ?? "the connection"}…`,
  draw(answer, { host, title, controls, content, args, callAgain }) {
    const tool = "diagnose_connection";
    const { target, ip } = answer.value;
    put(title, foreign(target), ip && !target.includes(ip) && [" ", element("small.mono", ip)]);
    put(content, diagnosisSteps(answer.value));
    if (!args || !mayCall(host, answer, tool)) return;
    const again = async () => tellModel(host, tool, args, await callAgain(tool, args));
    put(controls, button("Run again", again));
  },
});
