package scene

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// checkRequirements refuses params that the scene itself rules out.
func (l *loader) checkRequirements(list *tomldoc.Node) {
	for _, n := range list.List() {
		if n.Table() == nil {
			continue
		}
		that, why := n.Need("that", `"rate <= 0.25"`), n.Need("why", `"A higher rate is unstable."`).Text("")
		n.Done()
		holds := l.fixed().scalar(that)
		if holds == nil {
			continue
		}
		if v := holds.Value(l.scene.start); v > 0 || v < 0 { // NaN does not hold
			continue
		}
		text, values := that.Text(that.Source()), []string{}
		for _, name := range formula.Names(text) {
			if sym := l.find(name); sym != nil && sym.param != nil {
				value := fmt.Sprintf("%.6g", sym.param.Slots(l.scene.start))
				if sym.value.Width() == 1 {
					value = strings.Trim(value, "[]")
				}
				if value = name + " is " + value; !slices.Contains(values, value) {
					values = append(values, value)
				}
			}
		}
		if len(values) > 0 {
			text += ", but " + strings.Join(values, " and ")
		}
		that.Errorf("the scene requires %s", text).Try("%s", why)
	}
}
