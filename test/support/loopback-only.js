import dns from "node:dns";

// Preloaded into each process that a test starts, so that no fault can make it call the internet.
const { lookup } = dns;
dns.lookup = (host, ...rest) =>
  ["localhost", "127.0.0.1"].includes(host)
    ? lookup(host, ...rest)
    : rest.at(-1)(new Error(`${host} is not on loopback`));
