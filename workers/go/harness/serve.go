package harness

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
)

type server struct {
	library  string
	adapter  Adapter
	session  session
	prepared map[string]operation // cleared when the inputs change
	lastRun  map[string]operation
	parallel map[string]goroutines
}

// Serve answers requests about one library until stdin closes.
func Serve(library string, adapter Adapter) error {
	output, err := claimStdout()
	if err != nil {
		return err
	}
	s := server{library: library, adapter: adapter, prepared: map[string]operation{}, lastRun: map[string]operation{}}
	s.parallel = map[string]goroutines{}
	input := bufio.NewReaderSize(pipe(syscall.Stdin), 64<<10)
	for {
		line, err := input.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := output.writeAll(s.answer(parseRequest(line)).line()); err != nil {
			return err
		}
	}
}

func (s *server) answer(r request) (answer reply) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = append(failure(cause), text("trace", string(debug.Stack())))
		}
	}()
	answer, err := s.dispatch(r)
	if err != nil {
		return failure(err)
	}
	return answer
}

func (s *server) dispatch(r request) (reply, error) {
	switch r["request"] {
	case "hello":
		return hello(), nil
	case "load":
		return nil, s.load(r)
	case "encode":
		clear(s.prepared)
		return s.session.encode(r.flag("hold"))
	case "decode":
		clear(s.prepared)
		return s.session.decode(r["data"], r.flag("overwrite"))
	case "time", "count":
		return s.measure(r)
	case "concurrent":
		return s.runConcurrently(r)
	case "last":
		timed, ok := s.lastRun[r["operation"]]
		if _, isOfThread := r["thread"]; isOfThread {
			timed, ok = s.parallel[r["operation"]][r.count("thread")], true
		}
		if !ok {
			return nil, fmt.Errorf("%q has not been timed", r["operation"])
		}
		return reply{number("index", timed.inputs-1), timed.last()}, nil
	case "collect":
		collect()
		return nil, nil
	}
	return nil, fmt.Errorf("unknown request %q", r["request"])
}

func hello() reply {
	cost, resolution := measureClock()
	return reply{
		number("protocol", 1),
		text("runtime", strings.TrimPrefix(runtime.Version(), "go")),
		number("clock_cost_ns", cost),
		number("clock_resolution_ns", resolution),
		number("headroom_bytes", headroom),
	}
}

func (s *server) load(r request) error {
	if r["library"] != s.library {
		return fmt.Errorf("library %q is not in this program", r["library"])
	}
	if r["gc"] == "excluded" {
		suspendCollector()
	}
	// A substring would keep the whole request alive, which would change the collector's pacing.
	s.session = s.adapter.session(strings.Clone(r["api"]), r["values"])
	return nil
}

func (s *server) runConcurrently(r request) (reply, error) {
	name := r["operation"]
	for len(s.parallel[name]) < r.count("threads") {
		op, err := s.session.forGoroutine().operation(name)
		if err != nil {
			return nil, err
		}
		s.parallel[name] = append(s.parallel[name], op)
	}
	return s.parallel[name].run(r.count("batch"), time.Duration(r.count("ms"))*time.Millisecond)
}

func (s *server) measure(r request) (reply, error) {
	name := r["operation"]
	op, ok := s.prepared[name]
	if !ok {
		var err error
		if op, err = s.session.operation(name); err != nil {
			return nil, err
		}
		s.prepared[name] = op
	}
	if r["request"] == "count" {
		return op.count(r.count("calls"))
	}
	s.lastRun[name] = op
	return op.time(r.count("samples"), r.count("batch"), r.flag("singly"))
}
