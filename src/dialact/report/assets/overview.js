// The view of many conversations: distributions, and a list to sort and open them from.

const MOST_BARS = 10;
const BINS = 12;

class Overview {
  constructor(contents) {
    const { rows } = contents.conversations;
    const total = (key) => (rows.some((row) => row[key] != null) ? rows.reduce((sum, row) => sum + row[key], 0) : null);
    this.title = counted(rows.length, "conversation");
    this.nodes = [
      tiles([
        ["Length", clock(total("seconds"))],
        ["Utterances", number(total("utterances"))],
        ["Words", number(total("words"))],
        ["Questions", number(total("questions"))],
        ["Unanswered", number(total("questions_unanswered"))],
      ]),
      agentEffort(contents.agents),
      el("div.thirds", null, actCharts(contents), spread(contents.conversations)),
      conversationList(contents),
    ];
  }
}

/** The shares of the commonest names. Entries of one name are added up. */
function barChart(title, entries) {
  const sums = new Map();
  for (const entry of entries) sums.set(entry.name, { ...entry, count: entry.count + (sums.get(entry.name)?.count ?? 0) });
  const ranked = [...sums.values()].sort((a, b) => b.count - a.count);
  const total = ranked.reduce((sum, { count }) => sum + count, 0);
  const line = ({ name, colour, count }) => [
    el("span", { title: name }, name),
    bar(count / ranked[0].count, colour),
    el("small", { title: counted(count, "utterance") }, percent(count / total)),
  ];
  return total > 0 && card(title, el("div.bars", null, ranked.slice(0, MOST_BARS).flatMap(line)));
}

function actCharts(contents) {
  const schemes = new Map(Object.keys(contents.schemes).map((name) => [name, new Acts(contents, name)]));
  const used = contents.counts
    .filter(([, tag]) => tag != null)
    .map(([scheme, tag, count]) => ({ act: schemes.get(scheme).get(tag), ...schemes.get(scheme).kind(tag), count }));
  return [
    barChart("Groups", used.filter(({ act }) => act.group)),
    barChart("Commonest acts", used.map((entry) => ({ ...entry, name: entry.act.name }))),
  ];
}

/** A histogram over the conversations, of whichever measure the reader chooses. */
function spread({ columns, rows }) {
  const measures = columns.filter(({ kind }) => kind !== "text");
  const chart = el("div");
  const options = measures.map(({ key, heading }) => el("option", { selected: key === "utterances" }, heading));
  const menu = el("select", { onchange: draw, "aria-label": "Measure" }, options);

  function draw() {
    const { key, kind } = measures[menu.selectedIndex];
    const values = rows.map((row) => row[key]).filter((value) => value != null).sort((a, b) => a - b);
    const [low, high] = [values[0], values.at(-1)];
    const width = values.every(Number.isInteger) ? Math.ceil((high - low + 1) / BINS) : (high - low) / (BINS - 0.001) || 1;
    const counts = tally(values.map((value) => Math.floor((value - low) / width)));
    const most = Math.max(...counts.values());
    const bin = (_, i) => {
      const title = `From ${FORMATS[kind](low + i * width)}: ${counted(counts.get(i) ?? 0, "conversation")}`;
      return el("span", { title }, el("i.plain", { style: { height: `${(100 * (counts.get(i) ?? 0)) / most}%` } }));
    };
    const middle = (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2;
    const ends = [FORMATS[kind](low), `median ${FORMATS[kind](middle)}`, FORMATS[kind](high)];
    fill(
      chart,
      el("div.histogram", null, Array.from({ length: Math.max(...counts.keys()) + 1 }, bin)),
      el("div.ends", null, ends.map((text) => el("small", null, text))),
    );
  }

  draw();
  return card(["Spread", el("span.tools", null, menu)], chart);
}

function conversationList(contents) {
  const { columns, rows, untold: missing } = contents.conversations;
  const numbered = rows.map((row, number) => ({ ...row, number }));
  const link = ({ conversation, number }) =>
    document.getElementById(`conversation-${number}`) ? el("a", { href: `#${number + 1}` }, conversation) : conversation;
  const groups = (row) => {
    const parts = contents.groups.map((group) => [group, group, row[`${group}_share`]]);
    const rest = parts.reduce((left, [, , share]) => left - share, 1);
    return mix([...parts, ["none", "no group", rest > 0.005 ? rest : 0]]);
  };
  const shown = present([
    { ...columns[0], cell: link },
    rows.some((row) => contents.groups.some((group) => row[`${group}_share`] != null)) && { heading: "Groups", cell: groups },
    columns.slice(1),
  ]);
  const list = el("div", null, table(shown, numbered));
  const oninput = ({ target }) =>
    fill(list, table(shown, numbered.filter((row) => folded(row.conversation).includes(folded(target.value)))));
  const search = el("input", { type: "search", placeholder: "Find by name", "aria-label": "Find by name", oninput });
  return card(["Conversations", el("span.tools", null, search)], list, untold(missing));
}
