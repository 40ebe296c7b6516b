// Copies the files of a save from the page's memory to IndexedDB. `browser.rs` runs this inside the
// engine's own script, where FS, IDBFS, GodotFS and GodotOS are defined.
(() => {
	if ([typeof FS, typeof IDBFS, typeof GodotFS, typeof GodotOS].includes('undefined')) {
		return false;
	}

	// For each slot, the paths whose changes the browser has not stored yet. A later save takes them
	// along, so it can't replace an old save whose kept copy was never stored.
	const unstored = new Map();
	let lastReport = Promise.resolve();

	// Each tab has its own copy of the files, from when it was opened. Without news of the others'
	// saves, an old tab would replace them unseen.
	const otherTabs = GodotFS.is_persistent() ? new BroadcastChannel('WSRF saves') : null;
	otherTabs?.addEventListener('message', ({ data }) => {
		for (const [path, entry] of data) {
			if (entry) {
				IDBFS.storeLocalEntry(path, entry, () => {});
			} else {
				IDBFS.removeLocalEntry(path, () => {});
			}
		}
	});

	const find = (path) => FS.analyzePath(path).object;

	// A save replaces a file by a new one, so the file's number tells a change. Its time may be too coarse.
	function numbersIn(folder) {
		const names = FS.isDir(find(folder)?.mode) ? FS.readdir(folder) : [];
		const files = names.map((name) => `${folder}/${name}`).filter((path) => FS.isFile(find(path)?.mode));
		return new Map(files.map((path) => [FS.getPath(find(path)), find(path).id]));
	}

	function numbersUnder(folder) {
		const names = FS.readdir(folder).filter((name) => name !== '.' && name !== '..');
		const inner = names.map((name) => `${folder}/${name}`).filter((path) => FS.isDir(FS.lstat(path).mode));
		return new Map([...numbersIn(folder), ...inner.flatMap((path) => [...numbersUnder(path)])]);
	}

	const isKept = (node) => node?.mount.type === IDBFS && GodotFS.is_persistent();

	// The engine can't start from a database that has a file without each of its folders.
	function foldersDownTo(node) {
		return node === node.mount.root ? [] : [...foldersDownTo(node.parent), FS.getPath(node)];
	}

	function read(path) {
		let entry = null;
		IDBFS.loadLocalEntry(path, (error, found) => { entry = found ?? null; });
		return entry;
	}

	// All goes into one transaction, which is committed before this returns. So the browser stores
	// all of it or nothing, and needs no further turn of a page that is closing.
	function commit(database, entries) {
		const transaction = database.transaction(IDBFS.DB_STORE_NAME, 'readwrite', { durability: 'strict' });
		const files = transaction.objectStore(IDBFS.DB_STORE_NAME);
		try {
			for (const [path, entry] of entries) {
				if (entry) {
					files.put(entry, path);
				} else {
					files.delete(path);
				}
			}
		} catch (error) {
			transaction.abort();
			throw error;
		}
		transaction.commit();
		otherTabs.postMessage(entries);
		return new Promise((resolve, reject) => {
			transaction.oncomplete = resolve;
			transaction.onabort = () => reject(transaction.error);
		});
	}

	async function store(root, paths) {
		const syncOfEngine = GodotFS._syncing && GodotOS._fs_sync_promise;
		let entries;
		const commitNewest = () => {
			// Once the game has quit its files are gone from memory, which must not delete them.
			entries = GodotFS.is_persistent() ? paths.map((path) => [path, read(path)]) : entries;
			return commit(IDBFS.dbs[root], entries);
		};
		try {
			await commitNewest();
		} catch (error) {
			if (IDBFS.dbs[root] && error?.name !== 'InvalidStateError') {
				throw error;
			}
			// The browser has closed the database, as it may while a tab sleeps.
			delete IDBFS.dbs[root];
			await new Promise((resolve, reject) => {
				IDBFS.getDB(root, (failure) => (failure ? reject(failure) : resolve()));
			});
			await commitNewest();
		}
		// The engine's own copy works from an older list of files, and may delete one of these.
		if (syncOfEngine) {
			await syncOfEngine;
			await commitNewest();
		}
	}

	window.wsrfStorage = {
		onHidden: null,
		onClosed: null,

		list: numbersIn,

		// Stores what has changed since `list` gave `before`. Returns null if the browser keeps nothing
		// of this folder. Otherwise the receipt's `failure` becomes a text, which is empty on success.
		store(folder, slot, before) {
			const node = find(folder);
			if (!isKept(node)) {
				return null;
			}
			const now = numbersIn(folder);
			const changed = [...before.keys(), ...now.keys()].filter((path) => before.get(path) !== now.get(path));
			const paths = new Set([...unstored.get(slot) ?? [], ...changed]);
			unstored.set(slot, paths);
			const failure = store(node.mount.mountpoint, [...foldersDownTo(node), ...paths]).then(() => {
				if (unstored.get(slot) === paths) {
					unstored.delete(slot);
				}
				return '';
			}, (error) => error?.name ?? 'AbortError');
			// Saves are reported in their order.
			const receipt = { failure: null };
			lastReport = lastReport.then(async () => { receipt.failure = await failure; });
			return receipt;
		},

		// Returns an object whose `store` stores what the game has changed under this folder by then.
		watch(folder) {
			if (!isKept(find(folder))) {
				return null;
			}
			const [root, before, since] = [find(folder).mount.mountpoint, numbersUnder(folder), Date.now()];
			return {
				store() {
					const now = find(folder) ? numbersUnder(folder) : new Map();
					// A game may also write into a file that it had before.
					const isWritten = (path) => before.get(path) !== now.get(path) || FS.stat(path).mtime >= since;
					const written = [...now.keys()].filter(isWritten);
					const folders = written.flatMap((path) => foldersDownTo(find(path).parent));
					const gone = [...before.keys()].filter((path) => !now.has(path));
					// The engine's own copy follows if the game goes on, and reports a failure.
					store(root, [...new Set(folders), ...written, ...gone]).catch(() => {});
				},
			};
		},
	};

	const storage = window.wsrfStorage;
	document.addEventListener('visibilitychange', () => document.hidden && storage.onHidden?.());
	// A page that the browser keeps for its Back button may go on later.
	window.addEventListener('pagehide', (event) => event.persisted || storage.onClosed?.());
	return true;
})();
