package scene

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// checkRequirements refuses values of params that the scene's [[require]] entries rule out.
func (l *loader) checkRequirements(list *tomldoc.Node) {
	for _, n := range list.List() {
		if n.Table() == nil {
			continue
		}
		that := n.Need("that", `"rate <= 0.25"`)
		why := n.Need("why", `"A higher rate is unstable."`).Text("")
		n.Done()
		condition := l.fixed().scalar(that)
		if condition == nil {
			continue
		}
		if v := condition.Value(l.scene.start); v != 0 && !math.IsNaN(v) {
			continue
		}
		text := that.Text(that.Source())
		if values := l.paramValuesIn(text); values != nil {
			text += ", but " + strings.Join(values, " and ")
		}
		that.Errorf("the scene requires %s", text).Try("%s", why)
	}
}

// paramValuesIn returns a phrase such as "rate is 0.3" for each param that an expression uses.
func (l *loader) paramValuesIn(expression string) []string {
	var phrases []string
	for _, name := range formula.Names(expression) {
		sym := l.find(name)
		if sym == nil || sym.param == nil {
			continue
		}
		phrase := name + " is " + describeValues(sym.param.Slots(l.scene.start))
		if !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// describeValues keeps all the digits of a whole number, since a count may be over its limit by only 1.
func describeValues(values []float64) string {
	var words []string
	for _, v := range values {
		format := "%.6g"
		if v == math.Trunc(v) && math.Abs(v) < 1e15 {
			format = "%.0f"
		}
		words = append(words, fmt.Sprintf(format, v))
	}
	if len(words) == 1 {
		return words[0]
	}
	return "[" + strings.Join(words, " ") + "]"
}
