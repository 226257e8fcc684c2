// The values that the client takes and gives. They are the messages of afterimage.proto, which
// says what each field means, with names in camel case. Actors and players are named by UUID.

/** @import { Playback } from "./playback.mjs" */

/** @typedef {{ x: number, y: number, z: number }} Point */

/** @typedef {Point & { world?: string }} Anchor The block that holds this point. */

/**
 * @typedef {object} Options
 * @property {string} [plugin] A name for Afterimage's log.
 * @property {string} [data] Afterimage's data folder, which has its socket and token.
 * @property {{ path: string } | { host: string, port: number }} [address] In place of that socket.
 * @property {string} [token] In place of that token.
 * @property {{ name: string, tickRate?: number, clocked?: boolean }} [feed] To record what this
 *   server pushes, and not what the proxy sees.
 * @property {number} [timeout] How many milliseconds of silence mean that Afterimage has stalled.
 */

/** @typedef {{ label?: string, kind?: string, attributes?: Record<string, string> }} Header */

/**
 * @typedef {object} Limits
 * @property {boolean} [keepGround]
 * @property {number} [maxSeconds]
 * @property {number} [maxActors]
 * @property {number} [maxBlockChanges]
 * @property {number} [maxBytes]
 * @property {number} [playerLookSteps]
 * @property {number} [otherLookSteps]
 */

/** @typedef {{ secondsBefore?: number, secondsAfter?: number, radius?: number }} Extent */

/** @typedef {{ id: string, firstTick: number, lastTick: number, digest: string }} Receipt */

/**
 * @typedef {object} Mark
 * @property {string} kind
 * @property {string} [actor]
 * @property {string} [target]
 * @property {Point} [place]
 * @property {number[]} [numbers]
 * @property {string} [text]
 */

/**
 * @typedef {object} Actor
 * @property {string} [kind]
 * @property {string} [name]
 * @property {string} [skin]
 * @property {string} [skinSignature]
 * @property {string} [item]
 * @property {string} [block]
 * @property {boolean} [baby]
 */

/**
 * @typedef {object} Sample
 * @property {Point} position
 * @property {number} [yaw]
 * @property {number} [pitch]
 * @property {number} [headYaw]
 * @property {"STANDING" | "SNEAKING" | "CRAWLING" | "SLEEPING" | "GLIDING" | "RIPTIDE"
 *   | "DYING"} [pose]
 * @property {number} [health]
 * @property {"ALIVE" | "DEAD" | "SPECTATING"} [presence]
 * @property {boolean} [sprinting]
 * @property {boolean} [onGround]
 * @property {boolean} [burning]
 * @property {boolean} [invisible]
 * @property {boolean} [glowing]
 * @property {boolean} [handRaised]
 * @property {boolean} [offHand]
 */

/** @typedef {{ name: string, number?: number, text?: string, actor?: string }} Track */

/**
 * @typedef {object} Body
 * @property {string} uuid
 * @property {Actor} [actor]
 * @property {Sample} [sample]
 * @property {Track[]} [tracks]
 * @property {boolean} [gone]
 */

/**
 * @typedef {object} Changes
 * @property {string} [world]
 * @property {string} [dimension]
 * @property {Array<{ at: Point, palette?: string[], cells?: number[] }>} [sections]
 * @property {Array<{ at: Point, became: string, was: string }>} [blocks]
 * @property {Body[]} [bodies]
 * @property {Track[]} [tracks]
 * @property {Mark[]} [marks]
 */

/** @typedef {{ tick?: number, worlds?: Changes[], tps?: number, mspt?: number }} Push */

/**
 * @typedef {object} Attack
 * @property {number} [tick] What the attacker's screen had, with the fraction.
 * @property {number} [lagMs] In place of `tick`: so long before the last.
 * @property {Point} [origin]
 * @property {Point} [direction]
 * @property {number} [range]
 * @property {number} [reach]
 * @property {number} [arc]
 * @property {number} [tolerance]
 * @property {number} [originTolerance]
 * @property {number} [originAgeMs]
 * @property {number} [maxRewindMs]
 * @property {string[]} [ignore]
 * @property {BodyPart[]} [parts]
 * @property {number} [eyeHeight]
 * @property {string[]} [walls]
 * @property {boolean} [throughWalls]
 */

/**
 * @typedef {object} BodyPart It has one of the three shapes.
 * @property {string} [kind]
 * @property {string} [name]
 * @property {{ low: Point, high: Point }} [box]
 * @property {{ from: Point, to: Point, radius: number }} [capsule]
 * @property {{ centre: Point, radius: number }} [sphere]
 * @property {boolean} [turns]
 */

/**
 * @typedef {object} Verdict All but `outcome` are of a hit.
 * @property {"HIT" | "IN_FUTURE" | "TOO_OLD" | "NO_ATTACKER" | "FALSE_ORIGIN" | "NO_TARGET"
 *   | "OUT_OF_REACH" | "MISSED" | "BLOCKED" | "UNKNOWN"} outcome
 * @property {string} target
 * @property {string} part
 * @property {Point | null} point
 * @property {number} distance
 */

/**
 * @typedef {object} Search
 * @property {string} [id]
 * @property {string} [player]
 * @property {string} [kind]
 * @property {string} [label]
 * @property {string} [server]
 * @property {number} [since]
 * @property {number} [until]
 * @property {string} [world]
 * @property {Point} [from]
 * @property {Point} [to]
 * @property {string} [seenBy]
 * @property {number} [limit]
 */

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} server
 * @property {string} label
 * @property {string} kind
 * @property {number} started
 * @property {number} ticks
 * @property {number} tickRate
 * @property {Array<{ uuid: string, name: string }>} players
 * @property {number} size
 * @property {string} digest
 * @property {boolean} captured
 * @property {boolean} interrupted
 * @property {boolean} pinned
 * @property {boolean} shared
 */

/**
 * @typedef {object} Status
 * @property {number} tick
 * @property {number} ticks
 * @property {number} tickRate
 * @property {boolean} paused
 * @property {number} speed
 * @property {boolean} looping
 * @property {string} following An actor, or empty for nobody.
 */

/**
 * @typedef {"STOPPED" | "LEFT" | "REPLACED" | "DISCONNECTED" | "DISTURBED" | "FAILED"
 *   | "OTHER"} Reason
 */

/**
 * What a listener throws, or its promise rejects with, becomes a warning.
 *
 * @typedef {object} Show
 * @property {Point[]} [anchors] One, or one for each scene.
 * @property {boolean} [stage]
 * @property {(mark: Mark, tick: number) => unknown} [onMark]
 * @property {(playback: Playback) => unknown} [onEnd] The last frame is held until it is stopped.
 * @property {(viewer: string, reason: Reason) => unknown} [onLeave] Once for each viewer.
 */

export {};
