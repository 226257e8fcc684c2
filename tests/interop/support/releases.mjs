/** One release for each protocol from 767 to 775, under the name that minecraft-data gives it. */
export const releases = [
  "1.21.1",
  "1.21.3",
  "1.21.4",
  "1.21.5",
  "1.21.6",
  "1.21.8",
  "1.21.9",
  "1.21.11",
  "26.1",
];

export const oldestRelease = releases[0];
export const newestRelease = releases[releases.length - 1];
