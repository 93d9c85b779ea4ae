package mac

import (
	"hash/fnv"
	"math/rand/v2"
)

// DefineDoubt adds a switch for something on which the sources disagree or are unsure: a real
// Mac may behave as any of its values says. Faults and the state of an app are no doubts.
func (m *Mac) DefineDoubt(key string, values ...string) {
	m.Define(key, values...)
	m.switches[key].doubt = true
}

// ChooseDoubts gives every doubt a random value. Each has a generator of its own, so that a
// seed keeps its choices when another doubt is added.
func (m *Mac) ChooseDoubts(seed uint64) {
	for key, option := range m.switches {
		if option.doubt {
			name := fnv.New64a()
			name.Write([]byte(key))
			random := rand.New(rand.NewPCG(seed, name.Sum64()))
			option.value = option.values[random.IntN(len(option.values))]
		}
	}
}

// Doubts is the present value of every doubt.
func (m *Mac) Doubts() map[string]string {
	chosen := map[string]string{}
	for key, option := range m.switches {
		if option.doubt {
			chosen[key] = option.value
		}
	}
	return chosen
}
