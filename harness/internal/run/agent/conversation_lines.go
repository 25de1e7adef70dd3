package agent

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"example.com/baton/harness/internal/config/project"
)

// A program does not say when its answer is whole. Where the system shows that it waits for a line,
// nothing else is needed. Elsewhere it must have been quiet for a while: no output, no call, no work.
const (
	// shortQuiet is enough for a program that has printed something since its last call.
	shortQuiet = 150 * time.Millisecond
	// longQuiet is for one that may be waiting for the end of its input. It is also how long a program gets to end
	// after its input has.
	longQuiet = 2 * time.Second
	// doubtfulShare divides the time limit, to give the quiet after which a program that seems to be in the middle of
	// its answer is taken to have finished.
	doubtfulShare = 3
)

// A chatProcess is a command that gets a line of standard input for each turn of a conversation.
type chatProcess struct {
	*child
	talk   *Conversation
	limit  time.Duration // for each turn
	stdin  *os.File
	stdout *capture
	taken  int    // how much of the output belongs to earlier answers
	prompt []byte // what the program prints before it reads a line, such as "You: "
	// readsLines says that the program has been seen to block on its input, so no guess is needed.
	readsLines bool
	// callsBefore counts the calls that Baton's listeners had before the first turn.
	callsBefore int64
}

// converseByLines runs a command once for a whole conversation, and returns its last answer.
func converseByLines(ctx context.Context, p *process, talk *Conversation) (outcome, error) {
	if err := p.open(); err != nil {
		return outcome{}, err
	}
	p.lineWarmer.prepare(ctx)
	fill := filler{env: p.lineEnv(), session: newSession()}
	stdout, stderr := newCapture(), newTail(p.setup)
	child, err := p.lineWarmer.start(launch{
		program: p.program, args: fill.words(p.spec.Run[1:]), dir: p.setup.Dir, env: fill.env,
		keepsStdin: true, stdout: stdout, stderr: stderr,
	})
	if err != nil {
		return outcome{}, err
	}
	c := &chatProcess{
		child: child, talk: talk, limit: cmp.Or(p.spec.Timeout, project.DefaultTimeout),
		stdin: child.pipes[0], stdout: stdout,
	}
	c.awaitGreeting(ctx)
	c.callsBefore, _ = c.traffic()
	for i := 0; ; i++ {
		began := time.Now()
		fill.input, fill.uuid = talk.Turns[i], ""
		c.say(encode(fill.body(p.spec.Body)))
		ended := c.await(ctx)
		out := c.takeAnswer(p, began)
		if ended.isAnswer() && i+1 < len(talk.Turns) && talk.Next(i+1, out.value, out.Reply) {
			fill.session.note(fill.input, out)
			continue
		}
		out = c.finish(ctx, p, out, ended, i)
		out.Log = stderr.String()
		return out, ctx.Err()
	}
}

// A turnEnd says why the wait for an answer ended.
type turnEnd int

const (
	answered  turnEnd = iota // the program waits for a line, or has printed something and is quiet
	fellQuiet                // it has done nothing for long, and printed nothing
	exited
	timedOut
	overflowed
)

func (e turnEnd) isAnswer() bool { return e == answered || e == fellQuiet }

// awaitGreeting lets the program start, so that a banner is no part of the first answer and no early line is lost.
func (c *chatProcess) awaitGreeting(ctx context.Context) {
	if !canSeeProcesses {
		return
	}
	c.awaitQuiet(ctx, func(now activity) time.Duration {
		if now.state == readsInput {
			return 0
		}
		return shortQuiet
	})
	if c.alive() {
		greeting := c.stdout.from(0)
		c.prompt = greeting[bytes.LastIndexByte(greeting, '\n')+1:]
		c.taken = len(greeting)
	}
}

// say writes one turn as one line. A program that has ended or does not read shows that in the wait that follows.
func (c *chatProcess) say(turn []byte) {
	lines := bytes.FieldsFunc(turn, func(r rune) bool { return r == '\n' || r == '\r' })
	_ = c.stdin.SetWriteDeadline(time.Now().Add(c.limit))
	_, _ = c.stdin.Write(append(bytes.Join(lines, []byte(" ")), '\n'))
}

// await waits for the answer to the turn that was just given.
func (c *chatProcess) await(ctx context.Context) turnEnd {
	return c.awaitQuiet(ctx, func(now activity) time.Duration {
		switch {
		case now.state == readsInput && now.spoke:
			return 0
		case now.state == readsInput:
			return shortQuiet
		case c.readsLines:
			return c.limit
		}
		return c.quietToGuess(now.spoke)
	})
}

// quietToGuess returns how long a program must be quiet where the system does not show that it waits for a line.
func (c *chatProcess) quietToGuess(spoke bool) time.Duration {
	printed := c.stdout.from(c.taken)
	hasPrompt := len(c.prompt) > 0
	isMidway := c.talk.IsMidway != nil && c.talk.IsMidway()
	calls, _ := c.traffic()
	switch {
	case spoke && hasPrompt && bytes.HasSuffix(printed, c.prompt):
		return shortQuiet
	case !spoke && isMidway:
		return c.limit
	case !spoke && !hasPrompt && calls == c.callsBefore:
		return longQuiet
	case !spoke, isMidway, hasPrompt && bytes.HasSuffix(printed, []byte("\n")):
		return max(longQuiet, c.limit/doubtfulShare)
	}
	return shortQuiet
}

// activity is what a program was seen to do at one moment.
type activity struct {
	state processState
	spoke bool // it has printed something since the turn, and since its last call
}

// awaitQuiet returns once the program has been quiet for as long as needed says, or cannot go on.
func (c *chatProcess) awaitQuiet(ctx context.Context, needed func(activity) time.Duration) turnEnd {
	began, used := time.Now(), stopwatch(ctx)
	quietSince, size, spoke := began, c.taken, false
	calls, _ := c.traffic()
	for {
		select {
		case <-c.exited:
			return exited
		case <-c.stdout.full:
			return overflowed
		case <-ctx.Done():
			return timedOut
		case <-time.After(pollInterval(began)):
		}
		state := stateOf(c.pid, c.stdin, c.pipes[1])
		callsNow, underWay := c.traffic()
		sizeNow := len(c.stdout.from(0))
		isCalling := callsNow != calls || underWay > 0
		isQuiet := state != running && !isCalling && sizeNow == size
		spoke = sizeNow != size || spoke && !isCalling
		calls, size = callsNow, sizeNow
		switch {
		case used() > c.limit:
			return timedOut
		case !isQuiet:
			quietSince = time.Now()
		case time.Since(quietSince) < needed(activity{state, spoke}):
		case state == readsInput || spoke:
			c.readsLines = c.readsLines || state == readsInput
			return answered
		default:
			return fellQuiet
		}
	}
}

func (c *chatProcess) traffic() (begun, underWay int64) {
	if c.talk.Traffic == nil {
		return 0, 0
	}
	return c.talk.Traffic()
}

// takeAnswer reads what the program has given since its last answer.
func (c *chatProcess) takeAnswer(p *process, began time.Time) outcome {
	if !c.alive() {
		c.stop() // This waits for the rest of its output.
	}
	printed := c.stdout.from(c.taken)
	c.taken += len(printed)
	out, written := p.takeReplyFile()
	if !written {
		out = read(bytes.TrimSuffix(printed, c.prompt))
	}
	out.Elapsed = time.Since(began)
	out.FirstOutput = out.Elapsed
	// An answer on the way may well be prose, which has no fields to pick from.
	if picked := out.pick(p.spec.Reply); picked.Crash == "" {
		return picked
	}
	return out
}

// finish ends the program after the turn with this index, and returns its last answer. Once the turn is
// answered, the end of input is a normal end, whatever the program makes of it.
func (c *chatProcess) finish(ctx context.Context, p *process, last outcome, ended turnEnd, index int) outcome {
	wasSilent := last.value == nil
	if ended.isAnswer() {
		c.stdin.Close()
		c.awaitExit(ctx, ended == answered && !wasSilent)
	}
	hasExited := !c.alive()
	c.stop()
	if wasSilent { // It may read all its input before it prints.
		last = c.takeAnswer(p, time.Now().Add(-last.Elapsed))
	}
	switch {
	case ended == overflowed:
		last.Crash = tooMuch
	case ended == timedOut, ended == fellQuiet && !hasExited:
		last.Crash = onTurn(fmt.Sprintf("timed out after %s", c.limit), index, c.talk)
	case (ended != answered || wasSilent && !c.readsLines) && c.failure != "":
		last.Crash = onTurn(c.failure, index, c.talk)
	case ended == exited && index+1 < len(c.talk.Turns):
		last.Crash = onTurn("ended", index, c.talk) + ", so it does not read a line for each turn"
	}
	return last
}

// awaitExit waits for the program to end. One that has given its answer gets only a moment for that.
func (c *chatProcess) awaitExit(ctx context.Context, hasAnswered bool) {
	limit := c.limit
	if hasAnswered {
		limit = longQuiet
	}
	select {
	case <-c.exited:
	case <-c.stdout.full:
	case <-ctx.Done():
	case <-time.After(limit):
	}
}

// A processState is what the threads of a process and of its descendants are doing.
type processState int

const (
	sleeping   processState = iota // or unknown
	running                        // one of them is at work, or some input or output is still on its way
	readsInput                     // none is, and one is blocked on standard input
)
