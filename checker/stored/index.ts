export { controllerSubjects } from './controller';
export { objectSubject } from './object';
export { podSubject } from './pod';
export { exactSubject, type Subject } from './subject';
