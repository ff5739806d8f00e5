// Keeps a socket to the server open, for ever, and finds out why when there is none.

import { canBeSent, getState, openSocket, parseMessage } from "./api.js";

const silenceLimit = 10; // These are seconds. The server sends a beat every two.
const steadyTime = 3; // A socket that has lasted so many seconds has worked.
const shortestPause = 250; // These are milliseconds between two attempts.
const longestPause = 5000;

// Connection calls three functions of its listener:
//   opened()                 when a socket is ready for messages;
//   received(message, link)  for each message, with the Link that it came by;
//   failed(reason, error)    when there is no socket. The reasons are those of notice.js.
export class Connection {
	constructor(tab, listener) {
		this.tab = tab;
		this.listener = listener;
		this.link = null;
		this.timer = 0;
		this.pause = shortestPause;
		this.refusals = 0; // So many sockets in a row have failed to open while the run was well.
	}

	// send drops the message if there is no socket, since stale input must not act later.
	send(message) {
		if (this.link) {
			this.link.send(message);
		}
	}

	// connect gives up the present socket, if there is one, and opens another.
	connect() {
		clearTimeout(this.timer);
		this.timer = 0;
		if (this.link) {
			this.link.close();
			this.link = null;
		}
		if (!canBeSent(this.tab.token)) {
			this.listener.failed(this.tab.token ? "wrong-token" : "no-token");
			return;
		}
		const link = new Link(openSocket(this.tab), this.listener, () => this.recover(link));
		this.link = link;
	}

	// hurry cuts the pause before the next attempt short.
	hurry() {
		if (this.timer) {
			this.connect();
		}
	}

	// recover asks for the state, since a browser tells no script why a socket has been refused.
	async recover(link) {
		if (link.heard) {
			this.listener.failed("lost");
		}
		if (link.heard && link.ticks >= steadyTime) { // A server that closes each socket at once must not be hammered.
			this.pause = shortestPause;
		}
		const { status, body } = await getState(this.tab);
		if (link !== this.link) {
			return;
		}
		this.refusals = status === 200 && !link.heard ? this.refusals + 1 : 0;
		if (status === 0) {
			this.listener.failed("lost");
		} else if (status === 401) {
			this.listener.failed("wrong-token");
		} else if (status !== 200) {
			this.listener.failed({ 500: "crashed", 503: "unavailable" }[status] || "refused", body);
		} else if (this.tab.window > Math.max(1, body.windows.length)) {
			this.tab.chooseWindow(1); // The scene has lost the window that this tab showed.
		} else if (this.refusals > 1) { // After a single one, the server may just have come back.
			this.listener.failed(body.interop === "none" ? "no-opengl" : "full");
		} else if (this.refusals === 1) {
			this.pause = shortestPause;
		}
		this.timer = setTimeout(() => this.connect(), this.pause);
		this.pause = Math.min(2 * this.pause, longestPause);
	}
}

// Link is one socket, from its opening to its end.
class Link {
	constructor(socket, listener, ended) {
		this.socket = socket;
		this.ended = ended;
		this.closed = false;
		this.heard = false;

		// Ticks are counted in place of reading a clock. A throttled or suspended tab misses ticks, and so
		// does not take its own sleep for the server's silence.
		this.ticks = 0;
		let lastHeard = 0;
		this.ticker = setInterval(() => {
			this.ticks++;
			if (this.ticks - lastHeard > silenceLimit) {
				this.fail();
			}
		}, 1000);

		socket.onopen = () => listener.opened();
		socket.onclose = () => this.fail();
		socket.onmessage = (event) => {
			lastHeard = this.ticks;
			this.heard = true;
			listener.received(parseMessage(event.data), this);
		};
	}

	send(message) {
		if (this.socket.readyState === WebSocket.OPEN) {
			this.socket.send(JSON.stringify(message));
		}
	}

	// fail does not wait for the socket's close event, which takes minutes where the peer is gone.
	fail() {
		if (!this.closed) {
			this.close();
			this.ended();
		}
	}

	close() {
		this.closed = true;
		clearInterval(this.ticker);
		this.socket.onopen = null;
		this.socket.onclose = null;
		this.socket.onmessage = null;
		this.socket.close();
	}
}
