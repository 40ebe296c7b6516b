// The web site from which a tab gets the engine and a game.
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');

const LIBRARIES = 'addons/wsrf/bin';
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };

function filesIn(folder) {
	const names = fs.readdirSync(folder, { recursive: true });
	return names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
}

// Returns what a tab starts with. Some tests read the manual, and the promises about the API.
function describeGame({ folder, environment }) {
	const encoded = (file) => fs.readFileSync(path.resolve(folder, file)).toString('base64');
	const inRepo = (name) => path.join(environment.WSRF_REPO, name);
	const project = filesIn(folder).filter((file) => !file.startsWith(LIBRARIES));
	const manual = filesIn(inRepo('docs')).map((name) => `docs/${name}`);
	const promises = ['README.md', 'tests/promises/api.txt', ...manual].map(inRepo);
	return JSON.stringify({
		library: filesIn(path.join(folder, LIBRARIES)).find((name) => name.endsWith('.wasm')),
		environment: Object.entries(environment),
		project: project.map((file) => [file, encoded(file)]),
		repo: promises.map((file) => [file, encoded(file)]),
	});
}

// Serves a job's game on this machine alone, and returns its address. The port is never given up, so
// no two games have the same one, and the browser keeps their files apart.
async function serve(job) {
	const game = describeGame(job);
	const server = http.createServer((request, response) => {
		const [name, query] = path.basename(request.url).split('?');
		const file = [__dirname, process.env.WSRF_ENGINE, path.join(job.folder, LIBRARIES)]
			.map((folder) => path.join(folder, name)).find(fs.existsSync);
		response.setHeader('Content-Type', TYPES[path.extname(name)] ?? 'application/json');
		response.setHeader('Cache-Control', 'no-store');
		// A sandboxed page may store nothing, and counts as another site.
		response.setHeader('Access-Control-Allow-Origin', '*');
		if (query === 'sandboxed') {
			response.setHeader('Content-Security-Policy', 'sandbox allow-scripts');
		}
		if (name === 'game') {
			response.end(game);
		} else if (path.extname(name) && file) {
			fs.createReadStream(file).pipe(response);
		} else {
			response.writeHead(404).end();
		}
	});
	await new Promise((resolve) => { server.listen(0, '127.0.0.1', resolve); });
	return `http://127.0.0.1:${server.address().port}`;
}

module.exports = { serve };
