// Draws the server's frames on the canvas.

export class Picture {
	constructor(canvas) {
		this.canvas = canvas;
		this.context = canvas.getContext("2d", { alpha: false });
		this.lastDrawing = Promise.resolve();
	}

	// draw starts decoding at once, but draws only after the frames before, since a frame holds just what has changed.
	// Its promise is rejected if a part cannot be decoded.
	draw(frame) {
		const drawing = Promise.allSettled([decodeParts(frame), this.lastDrawing]).then(([decoded]) => {
			if (decoded.status === "rejected") {
				throw decoded.reason;
			}
			this.paint(frame, decoded.value);
		});
		this.lastDrawing = drawing;
		return drawing;
	}

	paint(frame, bitmaps) {
		const { canvas } = this;
		// Setting a size clears the canvas, so that must wait for a frame that fills it.
		if (canvas.width !== frame.width || canvas.height !== frame.height) {
			canvas.width = frame.width;
			canvas.height = frame.height;
		}
		bitmaps.forEach((bitmap, i) => {
			this.context.drawImage(bitmap, frame.parts[i].x, frame.parts[i].y);
			bitmap.close();
		});
		canvas.dataset.step = frame.step;
		canvas.dataset.sharp = Boolean(frame.sharp);
		canvas.setAttribute("aria-description", `Step ${frame.step}`);
	}
}

function decodeParts(frame) {
	let end = 0;
	return Promise.all((frame.parts || []).map((part) => {
		end += part.bytes;
		return createImageBitmap(new Blob([frame.data.subarray(end - part.bytes, end)]), { colorSpaceConversion: "none" });
	}));
}
