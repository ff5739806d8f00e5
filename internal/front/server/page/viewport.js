// Works out how large a picture to ask for, and follows the browser's window and screen.

// These are the server's limits for a viewer's picture.
const longestSide = 8192;
const mostPixels = 8388608;

// The panel needs so many of its own pixels.
const panelWidth = 480;
const panelHeight = 320;

export class Viewport {
	// changed is called whenever message() may have become another.
	constructor(canvas, changed) {
		this.canvas = canvas;
		this.reported = null; // This is the canvas's size in device pixels, where the browser tells it.
		this.size = this.measure();

		const update = () => {
			this.size = this.measure();
			changed();
		};
		const observer = new ResizeObserver(([entry]) => {
			this.reported = entry.devicePixelContentBoxSize ? entry.devicePixelContentBoxSize[0] : null;
			update();
		});
		try {
			observer.observe(canvas, { box: "device-pixel-content-box" });
		} catch {
			observer.observe(canvas); // Safari has no such box.
		}
		watchDensity(update);
		document.addEventListener("visibilitychange", update);
	}

	message() {
		return document.hidden ? { type: "size", ...this.size, width: 0, height: 0 } : { type: "size", ...this.size };
	}

	// pixelAt is the middle of the picture's pixel at a place in the browser's window.
	pixelAt({ x, y }) {
		const box = this.canvas.getBoundingClientRect();
		return {
			x: Math.floor((x - box.left) * this.size.width / box.width) + 0.5,
			y: Math.floor((y - box.top) * this.size.height / box.height) + 0.5,
		};
	}

	measure() {
		const box = this.canvas.getBoundingClientRect();
		let width = Math.round(box.width * devicePixelRatio);
		let height = Math.round(box.height * devicePixelRatio);
		// Only the browser knows which way it has rounded. But its report can be stale, and ignores an emulated density.
		const { reported } = this;
		if (reported && Math.abs(reported.inlineSize - width) <= 1 && Math.abs(reported.blockSize - height) <= 1) {
			width = reported.inlineSize;
			height = reported.blockSize;
		}
		return fit(width, height, devicePixelRatio);
	}
}

// fit lowers the density as far as the server's limits and the panel's needs demand.
function fit(deviceWidth, deviceHeight, deviceDensity) {
	const share = Math.min(1, longestSide / Math.max(deviceWidth, deviceHeight), Math.sqrt(mostPixels / (deviceWidth * deviceHeight)));
	const width = Math.floor(deviceWidth * share);
	const height = Math.floor(deviceHeight * share);
	const lowestDensity = 0.5; // No text could be read below this.
	return { width, height, density: Math.max(lowestDensity, Math.min(deviceDensity * share, width / panelWidth, height / panelHeight)) };
}

// A query matches one density only, so each change needs a new one.
function watchDensity(changed) {
	matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
		watchDensity(changed);
		changed();
	}, { once: true });
}
