// One kind of the loop's work. Only one run of it is under way at a time, so that an old answer
// cannot replace a newer one.

export class Task {
  isRequested = false;
  #started = 0;
  #finished = 0;
  #wakeLoop;

  /** @param {() => void} wakeLoop */
  constructor(wakeLoop) {
    this.#wakeLoop = wakeLoop;
  }

  get isRunning() {
    return this.#started > this.#finished;
  }

  /** Returns a function that says whether a run that began after this request has ended. */
  request() {
    const nextRun = this.#started + 1;
    this.isRequested = true;
    this.#wakeLoop();
    return () => this.#finished >= nextRun;
  }

  /** @param {() => Promise<unknown>} work */
  startIfRequested(work) {
    if (this.isRequested) this.start(work);
  }

  /** @param {() => Promise<unknown>} work */
  async start(work) {
    if (this.isRunning) return;
    this.isRequested = false;
    this.#started++;
    await work().catch(() => {}); // `connection` and `error` report a failure
    this.#finished++;
    this.#wakeLoop();
  }
}
