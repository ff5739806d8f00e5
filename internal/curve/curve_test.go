package curve

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
)

func same(a, b []Point) bool {
	return slices.EqualFunc(a, b, func(p, q Point) bool { return p == q || p.IsGap() && q.IsGap() })
}

func TestThinKeepsTheEndsTheExtremesAndTheGaps(t *testing.T) {
	points := []Point{
		{0.1, 5}, {0.2, 6}, {0.3, 9}, {0.4, 4}, Gap(), {0.5, 3}, {0.6, 1}, {0.7, 2}, {0.8, 3},
		Gap(), Gap(), Gap(), Gap(), Gap(), {1.1, 1}, {1.2, 2}, {1.3, 3},
	}
	want := []Point{{0.1, 5}, {0.3, 9}, Gap(), {0.6, 1}, {0.8, 3}, Gap(), {1.1, 1}, {1.2, 2}, {1.3, 3}}
	if got := Thin(nil, points, math.Floor); !same(got, want) {
		t.Errorf("thinning gives %v, want %v", got, want)
	}
}

// sample is a noisy curve whose steps grow, with a spike of one sample now and then.
func sample(i int) Point {
	p := Point{math.Pow(float64(i), 1.3), math.Sin(float64(i))}
	if i%100_003 == 7 {
		p.Y = float64(2+i/100_003) * math.Pow(-1, float64(i))
	}
	return p
}

func TestALongTraceStaysSmallAndKeepsItsSpikes(t *testing.T) {
	const count = 1_000_000
	var trace Trace
	for i := range count {
		trace = trace.Add(sample(i))
		if len(trace) > TraceCapacity {
			t.Fatalf("after %d samples the trace has %d points", i+1, len(trace))
		}
	}
	for _, i := range []int{0, 1, 2, 7, 100_010, 500_022, 900_034, count - 1} {
		if !slices.Contains(trace, sample(i)) {
			t.Errorf("sample %d, %v, is lost", i, sample(i))
		}
	}
	for i, p := range trace[1:] {
		if step := p.X - trace[i].X; step <= 0 || step > sample(count).X/1000 {
			t.Fatalf("x goes from %v to %v", trace[i].X, p.X)
		}
	}
}

func TestAStoredTraceGoesOnLikeAnUnbrokenOne(t *testing.T) {
	var whole, resumed Trace
	for i := range 50_000 {
		p := sample(i)
		if i%1000 == 0 {
			p.Y = math.NaN()
		}
		whole, resumed = whole.Add(p), resumed.Add(p)
		if i%7001 == 0 {
			stored, err := json.Marshal(resumed)
			if err != nil || json.Unmarshal(stored, &resumed) != nil {
				t.Fatalf("storing fails: %v", err)
			}
		}
	}
	if !same(whole, resumed) {
		t.Error("the traces differ")
	}
	if err := json.Unmarshal([]byte(`"AAAA"`), &resumed); err == nil {
		t.Error("a part of a point is accepted")
	}
}

func TestACopyOfATraceGrowsApart(t *testing.T) {
	first := append(make(Trace, 0, 8), Point{0, 0})
	second := first.Copy().Add(Point{1, 2})
	first = first.Add(Point{1, 1})
	if first[1].Y != 1 || second[1].Y != 2 {
		t.Errorf("the traces are %v and %v", first, second)
	}
}

func TestATraceThatGoesRoundKeepsItsLatestPoints(t *testing.T) {
	round := func(i int) Point { return Point{math.Cos(float64(i) / 10), math.Sin(float64(i) / 10)} }
	var trace Trace
	for i := range 100_000 {
		trace = trace.Add(round(i))
	}
	if len(trace) < TraceCapacity/2 || trace[len(trace)-1] != round(99_999) {
		t.Fatalf("the trace has %d points", len(trace))
	}
	for i, p := range trace[1:] {
		if math.Hypot(p.X-trace[i].X, p.Y-trace[i].Y) > 0.101 {
			t.Fatalf("the circle is cut short from %v to %v", trace[i], p)
		}
	}
}
