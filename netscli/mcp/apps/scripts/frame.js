// What every page does: wait for its call, follow it if it became a job, and say what went wrong.

const FIRST_POLL_MS = 1000;
const SLOWEST_POLL_MS = 30_000;

// `doing(args)` words the wait. `draw(answer, frame)` fills `frame.content`, and may be async.
function mountFrame({ doing, draw }) {
  const part = (id) => document.getElementById(id);
  const [title, controls, status, content, notes] = ["title", "controls", "status", "content", "notes"].map(part);
  let args = null;
  let isAnswered = false;
  let poll = null;

  // A host may also announce the calls that the page itself makes, so only the first counts.
  const host = connectToHost({
    "tool-input"(input) {
      if (args) return;
      args = input.arguments ?? {};
      if (!isAnswered) put(status, working(doing(args)));
    },
    "tool-result"(result) {
      if (!isAnswered) show(readResult(result));
      isAnswered = true;
    },
    "tool-cancelled"({ reason }) {
      if (!isAnswered) put(status, notice("gone", "Cancelled.", reason));
    },
    "host-context-changed": offerFullScreen,
    refused: (error) => put(status, notice("bad", "Error:", error.message)),
  });

  function offerFullScreen({ displayMode, availableDisplayModes = [] }) {
    const [mode, label] = displayMode === "fullscreen" ? ["inline", "Leave full screen"] : ["fullscreen", "Full screen"];
    const change = () => host.requestDisplayMode(mode);
    put(part("display"), availableDisplayModes.includes(mode) && button(label, change));
  }

  async function show(answer) {
    if (answer.error !== undefined) return put(status, notice("bad", "Error:", answer.error));
    const { job_id, status: state, result } = answer.value;
    if (job_id && state === "running") return followJob(answer, FIRST_POLL_MS);
    put(controls);
    put(status, warningsOf(answer));
    put(notes, notesOf(answer));
    try {
      await draw(job_id ? { ...answer, value: result } : answer, { host, args, title, controls, content, notes, callAgain });
    } catch (error) {
      put(content, notice("bad", "This could not be drawn:", error.message));
    }
  }

  function followJob(first, delay) {
    const { job_id } = first.value;
    let isOver = false;

    async function ask(tool, more) {
      clearTimeout(poll);
      const answer = await callTool(host, tool, { job_id, ...more });
      if (isOver) return;
      if (answer.value?.status === "running") return wait(answer.value);
      isOver = true;
      show(answer);
      if (answer.error !== undefined) put(controls, button("Try again", () => followJob(first, 0)));
    }

    function wait(job) {
      put(status, working(`${doing(args ?? {})} ${job.percent}%: ${job.doing}`, job.percent));
      clearTimeout(poll);
      poll = setTimeout(() => host.isClosed || ask("get_job", { wait: false }), delay);
      delay = Math.min(Math.max(delay * 1.2, FIRST_POLL_MS), SLOWEST_POLL_MS);
    }

    if (!mayCall(host, first, "get_job")) {
      return put(status, notice("gone", "Still running.", "Ask the assistant for the result."));
    }
    put(controls, button("Stop", () => ask("cancel_job")));
    wait(first.value);
  }

  // What is shown stays until the new answer comes, and if that is an error.
  async function callAgain(tool, newArgs) {
    put(status, working(doing(newArgs)));
    const answer = await callTool(host, tool, newArgs);
    await show(answer);
    return answer;
  }

  put(status, working("Waiting for the call…"));
}

// For what the server drew. Says so in `parent` if the host kept it from the page.
async function insertDrawing(parent, { page }) {
  if (page.html) parent.innerHTML = await unpack(page.html);
  else if (!page.warning) put(parent, notice("warn", "Nothing to draw.", "The assistant's app left the picture out of the result."));
  return Boolean(page.html);
}
