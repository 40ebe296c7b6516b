// Runs the unpacked game in the working folder in Chromium, as if it were a program: it prints what
// the game prints, and ends with the game's exit code.
//
//   node run.js SOCKET ARGUMENTS_OF_GODOT...
//
// `server.js` listens on that socket, and does the work.
const net = require('node:net');
const readline = require('node:readline');

const [socket, ...args] = process.argv.slice(2);
const server = net.connect(socket);
const environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith('WSRF_')));
server.write(`${JSON.stringify({ folder: process.cwd(), arguments: args, environment })}\n`);
// This stands if the server ends before the game does.
process.exitCode = 1;
readline.createInterface(server).on('line', (line) => {
	const { lines, exitCode } = JSON.parse(line);
	process.stdout.write(lines.map(({ text }) => text).join(''));
	process.exitCode = exitCode ?? 1;
});
