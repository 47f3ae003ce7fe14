// The whole game. The host runs it, and each page runs it too, ahead of the host.

import type { Vec2 } from "tickwire";
import type { Rules, World } from "tickwire/host";
import { cleanName } from "../web/names.js";
import { botInput } from "./bots.js";
import { Physics } from "./physics.js";
import { ballRadius, forward, halfLength, reach, type Team } from "./pitch.js";
import type { Ball, Football, Footballer, Input } from "./schema.js";
import { distance, dot, limited, minus, plus, scaled, towards, unit } from "./vectors.js";

// In metres and seconds.
const runSpeed = 6.5;
const acceleration = 30;
export const kickSpeed = 17;
const kickPause = 0.25;
// Nobody sees an opponent's kick until a round trip later, so a press is forgiven for being a little early or
// late, or for a ball that is a little farther than the page shows as in reach.
const earlyPress = 0.07;
const latePress = 0.1;
const fullReach = reach + 0.3;
const matchSeconds = 150;
const pauses = { kickOff: 1.5, goal: 2.5, fullTime: 6 };

/** Players take these places in order, so the second plays against the first. */
const lineUp: readonly Team[] = ["red", "blue", "red", "blue"];
const botNames = ["Bolt", "Cog", "Rivet", "Widget"];

export function run(footballer: Footballer, move: Vec2, seconds: number): void {
  const change = minus(scaled(limited(move, 1), runSpeed), footballer.velocity);
  footballer.velocity = plus(footballer.velocity, limited(change, acceleration * seconds));
}

export function football(world: World<Football>): Rules<Football> {
  const { room } = world;
  const { tickSeconds } = world.rates;
  const framesIn = (seconds: number) => Math.round(seconds / tickSeconds);

  let footballers = lineUp.map((team) => world.spawn("footballer", { team }));
  let ball = world.spawn("ball");
  const physics = new Physics(tickSeconds);
  const loadPhysics = () => physics.load([...footballers, ball]);
  const isNear = (footballer: Footballer) => distance(footballer.position, ball.position) <= fullReach;
  const mateOf = (footballer: Footballer) =>
    footballers.find((other) => other !== footballer && other.team === footballer.team) as Footballer;

  function handToBot(footballer: Footballer): void {
    footballer.isBot = true;
    footballer.name = botNames[footballers.indexOf(footballer)] as string;
  }

  function pause(phase: keyof typeof pauses): void {
    room.phase = phase;
    room.resumeAt = world.frame + framesIn(pauses[phase]);
  }

  /** The team that kicks off starts nearer to the ball. */
  function kickOff(team: Team): void {
    const side = world.random() < 0.5 ? -1 : 1;
    for (const [index, footballer] of footballers.entries()) {
      const [back, across] = index >= 2 ? [9, -2] : [footballer.team === team ? 2.2 : 5, 0.6];
      footballer.position = scaled({ x: -back, y: side * across }, forward(footballer.team));
    }
    ball.position = { x: 0, y: 0 };
    for (const disc of [...footballers, ball]) {
      disc.velocity = { x: 0, y: 0 };
      disc.teleports++;
    }
    loadPhysics();
    pause("kickOff");
  }

  function startMatch(): void {
    room.score = { red: 0, blue: 0 };
    room.secondsLeft = matchSeconds;
    kickOff("red");
  }

  /** A shot leaves straight from the foot, or if it is late, up the pitch. Steering bends it. */
  function shot(footballer: Footballer, move: Vec2): Vec2 {
    const { position, team } = footballer;
    const away = isNear(footballer) ? towards(position, ball.position) : { x: forward(team), y: 0 };
    return scaled(unit(plus(away, limited(move, 1), 0.5)), kickSpeed);
  }

  /** A pass leads the team-mate. If the passer is in the way, it leaves to that side instead. */
  function pass(footballer: Footballer): Vec2 {
    const mate = mateOf(footballer);
    const target = plus(mate.position, mate.velocity, 0.4);
    const [away, wanted] = [towards(footballer.position, ball.position), towards(ball.position, target)];
    const direction = unit(plus(wanted, away, Math.max(0, -dot(wanted, away))));
    return scaled(direction, Math.min(kickSpeed, 6 + distance(ball.position, target)));
  }

  function play(footballer: Footballer, input: Input): void {
    if (room.phase === "kickOff") return;
    run(footballer, input.move, tickSeconds);
    if (world.frame < footballer.readyAt) return;
    if (isNear(footballer)) footballer.nearUntil = world.frame + framesIn(latePress);
    if (input.kick) footballer.shootUntil = world.frame + framesIn(earlyPress);
    const isShot = world.frame <= footballer.shootUntil;
    if (world.frame > footballer.nearUntil || !(isShot || input.pass)) return;
    ball.velocity = isShot ? shot(footballer, input.move) : pass(footballer);
    ball.lastKicker = footballer.id;
    footballer.readyAt = world.frame + framesIn(kickPause);
    world.broadcast("kick", { by: footballer.id, position: ball.position });
  }

  /** A draw goes on until the next goal. */
  const isOver = () => room.secondsLeft === 0 && room.score.red !== room.score.blue;

  function referee(): void {
    if (room.secondsLeft > 0 && world.frame % framesIn(1) === 0) room.secondsLeft--;
    if (Math.abs(ball.position.x) > halfLength + ballRadius) {
      const team = ball.position.x > 0 ? "red" : "blue";
      room.score[team]++;
      room.lastScorer = team;
      world.broadcast("goal", { team, by: ball.lastKicker, position: ball.position });
      pause("goal");
    } else if (isOver()) pause("fullTime");
  }

  function resume(): void {
    if (room.phase === "kickOff") room.phase = "play";
    else if (room.phase === "fullTime") startMatch();
    else if (isOver()) pause("fullTime");
    else kickOff(room.lastScorer === "red" ? "blue" : "red");
  }

  footballers.forEach(handToBot);
  startMatch();

  return {
    join(player) {
      // A player who comes from the queue has a team.
      const [side] = player.groups;
      const footballer = footballers.find(
        ({ isBot, team }) => isBot && team === (side ?? team),
      ) as Footballer;
      footballer.isBot = false;
      footballer.name = cleanName(player.options.name ?? "", 12) || `Player ${player.id}`;
      player.avatar = footballer.id;
    },
    leave: (player) => handToBot(world.at(player.avatar, "footballer")),
    applyInput: (player, input) => play(world.at(player.avatar, "footballer"), input),
    tick() {
      for (const bot of footballers) if (bot.isBot) play(bot, botInput(world, bot, mateOf(bot), ball));
      physics.step();
      if (room.phase === "play") referee();
      else if (world.frame >= room.resumeAt) resume();
    },
    loadPhysics,
    // The entities and the room's properties hold the whole match.
    save() {},
    restore() {
      footballers = world.entities.filter((entity) => entity.kind === "footballer");
      ball = world.entities.find(({ kind }) => kind === "ball") as Ball;
      loadPhysics();
    },
    dispose: () => physics.dispose(),
  };
}
