; Türen
(define (domain doors)
  (:requirements :strips :typing)
  (:types room - place)
  (:constants hall - room)
  (:predicates (at ?r - room) (door ?a ?b - room))
  (:action go
    :parameters (?from ?to - room)
    :precondition (and (at ?from) (door ?from ?to) (not (= ?from ?to)))
    :effect (and (at ?to) (not (at ?from)))))
