// Starts the game in a tab, and lets `tests/runner/tab.gd` open others. `server.js` provides `openTab`
// and `askTab`.
//
// Tabs share files only through the browser's own store. That holds res:// too, since tests write
// scenes and scripts there for the next process.
const PROJECT = '/project';
// An engine without threads never frees its own groups of tasks.
const LEAK_OF_ENGINE = /^ERROR: (Pages in use exist at exit in PagedAllocator: N16WorkerThreadPool5GroupE)/;

let inner = null;
let holds = 0;
let openTabs = 0;
let lastEnding = Promise.resolve();

// Frames come as fast as they can, as with --fixed-fps elsewhere. They come slowly while this tab
// waits for another, and not at all while its files are exchanged.
const channel = new MessageChannel();
const frames = [];
channel.port1.onmessage = () => {
	const frame = frames.shift();
	if (holds > 0) {
		requestAnimationFrame(frame);
	} else {
		frame(performance.now());
	}
};
window.requestAnimationFrame = (frame) => {
	frames.push(frame);
	if (holds + openTabs > 0) {
		setTimeout(() => channel.port2.postMessage(null), 100);
	} else {
		channel.port2.postMessage(null);
	}
};

async function withoutFrames(work) {
	holds += 1;
	// The frame that asked for this ends first.
	await null;
	const result = await work();
	holds -= 1;
	return result;
}

async function copyFiles(direction) {
	await inner.GodotOS._fs_sync_promise;
	await new Promise((resolve, reject) => {
		inner.FS.syncfs(direction === 'from the browser', (error) => (error ? reject(error) : resolve()));
	});
}

class OtherTab {
	output = '';
	errors = '';
	exitCode = null;

	constructor(how) {
		openTabs += 1;
		const earlier = lastEnding;
		this.id = withoutFrames(async () => {
			await earlier;
			await copyFiles('to the browser');
			return openTab(how);
		});
		this.ended = this.#follow();
	}

	close() {
		this.#end('close');
	}

	kill() {
		this.#end('kill');
	}

	#end(how) {
		lastEnding = withoutFrames(async () => {
			await askTab(await this.id, how);
			await this.ended;
		});
	}

	async #follow() {
		let news;
		do {
			news = await askTab(await this.id, 'news');
			for (const { stream, text } of news.lines) {
				this[stream] += text;
			}
		} while (news.exitCode === null);
		// From here on this tab has only what the browser holds, whatever the other has told it.
		await withoutFrames(() => copyFiles('from the browser'));
		openTabs -= 1;
		this.exitCode = news.exitCode;
	}
}

// A player's tab stays open after the game has quit, so the browser has the time to store a last save.
// This read waits for every earlier write.
function closeAfterQuit(exitCode) {
	indexedDB.open('/userfs').onsuccess = ({ target }) => {
		target.result.transaction('FILE_DATA').oncomplete = () => askTab(null, 'close', exitCode);
	};
}

// The game's runner calls this with objects that only code inside the engine can name.
function join(objects) {
	inner = objects;
	// Each look for a missing file throws an error, and a new error's stack is slow to collect.
	const errors = [];
	inner.FS.ErrnoError = new Proxy(inner.FS.ErrnoError, {
		construct: (ErrnoError, [number]) => (errors[number] ??= new ErrnoError(number)),
	});
	// As its very last step, a debug template frees memory at a wrong address. What happens to lie
	// there decides how it fails. That loses its exit code. A panic or a leak has been printed by then.
	inner.GodotOS.atexit((resolve) => {
		window.addEventListener('error', (event) => {
			if (/native code called abort\(\)|memory access out of bounds/.test(event.message)) {
				event.preventDefault();
				closeAfterQuit(0);
			}
		});
		resolve();
	});
}

window.runner = {
	environment: '',
	join,
	open: (how) => new OtherTab(JSON.parse(how)),
	limitStorage: (bytes) => withoutFrames(() => askTab(null, 'limitStorage', bytes ?? undefined)),
};

async function start() {
	const how = JSON.parse(decodeURIComponent(location.hash.slice(1)));
	const game = await (await fetch('game')).json();
	runner.environment = JSON.stringify(game.environment);
	const engine = new Engine({
		executable: 'godot',
		gdextensionLibs: [game.library],
		// Without a window, the engine crashes if the canvas changes its size.
		canvasResizePolicy: how.arguments.includes('--headless') ? 0 : 2,
		persistentPaths: ['/userfs', PROJECT],
		args: ['--path', PROJECT, ...how.arguments],
		onPrintError: (line) => console.error(line.replace(LEAK_OF_ENGINE, '$1')),
		onExit: closeAfterQuit,
	});
	await engine.init('godot');
	const copy = (file, text) => engine.copyToFS(file, Uint8Array.fromBase64(text));
	if (how.isFirst || how.isSandboxed) {
		game.project.forEach(([file, text]) => copy(`${PROJECT}/${file}`, text));
	}
	game.repo.forEach(([file, text]) => copy(file, text));
	await engine.start();
}

start();
