// Certificates for the servers that tests stand up.

/** @import { TestContext } from "node:test" */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";

import { scratchFolder } from "./program.mjs";

/**
 * Returns the certificate's file, and what a TLS server needs.
 *
 * @param {TestContext} t
 * @param {string} subject Whom it is made out to: `IP:127.0.0.1`.
 */
export function selfSigned(t, subject) {
  const folder = scratchFolder(t);
  const [key, certificate] = ["key.pem", "certificate.pem"].map((f) => path.join(folder, f));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=mock";
  const files = ["-keyout", key, "-out", certificate];
  const names = ["-addext", `subjectAltName=${subject}`];
  execFileSync("openssl", [...request.split(" "), ...files, ...names], { stdio: "pipe" });
  return { certificate, credentials: { key: readFileSync(key), cert: readFileSync(certificate) } };
}
