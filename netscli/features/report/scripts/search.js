// What a search means. Every word must apply, and its form says where to look for it.

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// A whole address as its version and its bits, such as "4:00001010…". Anything else gives null.
function bitsOf(address) {
  const binary = (numbers, width) => numbers.map((n) => n.toString(2).padStart(width, "0")).join("");
  if (/^\d{1,3}(\.\d{1,3}){3}$/.test(address)) {
    const octets = address.split(".").map(Number);
    return octets.every((octet) => octet < 256) ? `4:${binary(octets, 8)}` : null;
  }
  const url = `http://[${address.replace(/%.*|[[\]]/g, "")}]`;
  if (!URL.canParse(url)) return null;
  const halves = new URL(url).hostname.slice(1, -1).split("::");
  const [head, tail = ""] = halves.map((half) =>
    binary(half.split(":").filter(Boolean).map((group) => parseInt(group, 16)), 16),
  );
  return `6:${head.padEnd(128 - tail.length, "0")}${tail}`;
}

// The bits that the addresses of a subnet start with. A whole address is a subnet of one.
function prefixOf(word) {
  const [, address, length] = word.match(/^([^/]+?)\.?(?:\/(\d*))?$/) ?? [];
  const bits = address && !word.endsWith("::") && bitsOf(address);
  if (!bits || !length) return bits;
  const end = "4:".length + Number(length);
  return end <= bits.length ? bits.slice(0, end) : null;
}

// A MAC or a part of one, respelled as aa:bb:cc. Anything else gives null.
function macOf(word) {
  if (/^[\da-f]{1,2}([-:.][\da-f]{1,2}){5}$/.test(word)) {
    return word.split(/[-:.]/).map((octet) => octet.padStart(2, "0")).join(":");
  }
  const grouped = /^([\da-f]{2}[-:]|[\da-f]{4}[-:.]|[\da-f]{6}[-:])+[\da-f]{0,6}$/.test(word);
  const bare = /^[\da-f]{4,12}$/.test(word) && !/^[1-9]\d{3,4}$/.test(word); // That is a port.
  return grouped || bare ? word.replace(/[-:.]/g, "").match(/..?/g).join(":") : null;
}

// Returns a function from what was typed to the devices that match it.
function searcher(records) {
  const terms = new Set(records.flatMap((record) => record.terms));
  const devices = records.map((record) => ({
    record,
    text: record.text,
    bits: record.addresses.map(bitsOf),
    mac: record.mac.toLowerCase(),
    // The dots mark where an octet starts, and the spaces where an address does.
    addresses: record.addresses.map((address) => ` .${address}`).join(""),
  }));

  function matcher(word, quoted) {
    const prefix = prefixOf(word);
    if (prefix) return ({ bits }) => bits.some((address) => address.startsWith(prefix));
    if (quoted && !macOf(word) && !terms.has(word)) return ({ text }) => text.includes(word);
    // Port 22 is not 2022, and the switch sw1 is not sw10.
    if (terms.has(word) || /^\d+\/(tcp|udp)$/.test(word)) return ({ record }) => record.terms.includes(word);
    if (/^\d+\/[a-z]*$/.test(word)) return ({ record }) => record.terms.some((term) => term.startsWith(word));
    if (/^[1-9]\d{0,4}$/.test(word)) {
      // No device has that port. It may start an address, or be a model's number.
      const alone = new RegExp(`(^|\\s)${word}($|\\s)`);
      return ({ addresses, text }) => addresses.includes(` .${word}`) || alone.test(text);
    }
    const inMac = macOf(word);
    const inAddress = word.includes(":") ? word : `.${word.replace(/^\./, "")}`;
    return ({ addresses, mac, text }) =>
      text.includes(word) || addresses.includes(inAddress) || (inMac && mac.includes(inMac));
  }

  return (query) => {
    const typed = folded(query)
      .replace(/\s+/g, " ")
      .replace(/[“”„]/g, '"')
      .replace(/(?<!\S)[\da-f]{2}( [\da-f]{2}){5}(?!\S)/g, (mac) => mac.replaceAll(" ", ":"));
    const tests = [...typed.matchAll(/"([^"]*)"?|[^ ,]+/g)].map(([word, phrase]) =>
      matcher(phrase?.trim() ?? word, phrase !== undefined),
    );
    return devices.filter((device) => tests.every((test) => test(device))).map(({ record }) => record);
  };
}
